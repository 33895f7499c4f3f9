# What the driver is given of a graph, and that it gives the right results on the simulated GPU.
. "$SOURCE_ROOT/tests/support/check.sh"

build=("$HIPCC" --offload-arch=sm_90 -O1 -I"$SOURCE_ROOT/tests/support")
"${build[@]}" "$SOURCE_ROOT/tests/graph/changes.hip" -o changes
"$HERE/simulate" ./changes
"${build[@]}" --offload-arch=gfx90a "$SOURCE_ROOT/tests/graph/changing_kernels.hip" -o kernels
"$HERE/simulate" ./kernels
"${CC:-cc}" -std=c17 -D_GNU_SOURCE -pthread -I"$SOURCE_ROOT"/{src,tests/support} -I"$HIP_PATH/include" \
    "$HERE/captured_calls.c" -L"$HIP_PATH/lib" -Wl,-rpath,"$HIP_PATH/lib" -lrosehip -o captured_calls
"$HERE/simulate" ./captured_calls

"${build[@]}" "$HERE/inputs/graph_shapes.hip" -o shapes
"${build[@]}" --genco "$HERE/inputs/graph_shapes.hip" -o shapes.co
calls() { SIMULATOR_SHOW_GRAPHS=1 "$HERE/simulate" "$@" | paste -sd,; }

prints 'make 6 nodes and 6 edges,launch 6 nodes,sum 6' calls ./shapes diamond
prints 'make 1 nodes and 0 edges,launch 1 nodes,sum 1' calls ./shapes single
# A host node splits a graph, and one in a branch leaves the branches apart.
prints 'make 3 nodes and 2 edges,make 6 nodes and 6 edges,make 3 nodes and 2 edges,'\
'launch 6 nodes,launch 3 nodes,sum 10' calls ./shapes child
prints 'make 2 nodes and 1 edges,make 2 nodes and 1 edges,launch 2 nodes,launch 2 nodes,sum 7' \
    calls ./shapes host
# Only what has changed is passed on, and an idle graph serves any stream.
prints 'make 3 nodes and 2 edges,upload 3 nodes,set node 1,launch 3 nodes,set node 0,launch 3 nodes,'\
'set node 0,launch 3 nodes,destroy 3 nodes,sum 134' calls ./shapes change
# The driver hears no more of a graph whose kernel has gone.
prints 'make 3 nodes and 2 edges,set node 0,launch 3 nodes,destroy 3 nodes,'\
'make 3 nodes and 2 edges,launch 3 nodes,sum 116' calls ./shapes unload shapes.co
# A copy from pageable memory is replayed, through pinned memory if that has room.
prints 'sum 5' calls ./shapes copy 5
prints 'sum 300000' calls ./shapes copy 300000

# A trace times each node.
says '^sum 6' calls "$HIP_PATH/bin/rosehip" trace -o trace.json ./shapes diamond
[[ $(grep -o '"cat": "kernel"' trace.json | wc -l) == 6 ]] || fail "$(< trace.json)"
