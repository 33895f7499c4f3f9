name: Set up Rosehip
description: Puts hipcc, nvcc and rosehip in PATH, so that HIP and CUDA tests run with no GPU, and keeps the kernel cache.

inputs:
  archive:
    description: The path of an archive from `make dist`. Without one, Rosehip is built once, and then cached.
    default: ""
  cache-key:
    description: Sets this job's kernel cache apart from those of the other jobs of a matrix.
    default: ""

outputs:
  prefix:
    description: Where Rosehip is.
    value: ${{ steps.plan.outputs.prefix }}

runs:
  using: composite
  steps:
    - id: plan
      shell: bash
      run: '"$GITHUB_ACTION_PATH/packaging/action" plan'
      env:
        ARCHIVE: ${{ inputs.archive }}

    - id: built
      if: inputs.archive == ''
      uses: actions/cache/restore@v4
      with:
        path: ${{ steps.plan.outputs.prefix }}
        key: ${{ steps.plan.outputs.key }}

    - if: inputs.archive == '' && steps.built.outputs.cache-hit != 'true'
      uses: mamba-org/setup-micromamba@v2
      with:
        init-shell: none

    - shell: bash
      run: '"$GITHUB_ACTION_PATH/packaging/action" install'
      env:
        ARCHIVE: ${{ inputs.archive }}

    # At once, so that a job whose tests fail need not build it again.
    - if: inputs.archive == '' && steps.built.outputs.cache-hit != 'true'
      uses: actions/cache/save@v4
      with:
        path: ${{ steps.plan.outputs.prefix }}
        key: ${{ steps.plan.outputs.key }}

    # Precompiled headers would be of no use to the next job, whose headers are new files.
    - uses: actions/cache@v4
      with:
        path: |
          ${{ steps.plan.outputs.cache }}/*
          !${{ steps.plan.outputs.cache }}/*.pch
        key: ${{ steps.plan.outputs.key }}-kernels-${{ github.job }}-${{ inputs.cache-key }}-${{ github.run_id }}
        restore-keys: ${{ steps.plan.outputs.key }}-kernels-${{ github.job }}-${{ inputs.cache-key }}-
