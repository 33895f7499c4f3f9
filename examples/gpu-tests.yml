# A GitHub workflow for a project that has Rosehip as a submodule. It runs each test at both wave
# sizes, and fails on a memory error or a race too.
name: GPU tests
on: [push, pull_request]

jobs:
  gpu-tests:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
        with: {submodules: true}
      - uses: ./third_party/rosehip
      - run: rosehip test --offload-arch=gfx1030 --offload-arch=gfx90a --junit=gpu-tests.xml tests/gpu
        env: {ROSEHIP_CHECK: all}
