# `make simulator` builds a libcuda.so.1 for tests that runs PTX on the CPU; see docs/nvidia.md.

.PHONY: simulator
simulator: $(OBJ)/simulator/libcuda.so.1

# It is the mock driver, but for the functions that it defines first.
SIMULATOR := $(call objects,tests/nvidia/simulator) \
	$(addprefix $(OBJ)/tests/nvidia/inputs/,mock_driver.o mock_rest.o)
$(SIMULATOR): PART_CFLAGS = -Itests/support -fvisibility=default -fsemantic-interposition \
	-frounding-math -DMOCK_SILENT

$(OBJ)/simulator/libcuda.so.1: $(SIMULATOR) $(BASE)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) -shared -Wl,-Bsymbolic,--allow-multiple-definition $^ $(C_LIBRARIES) -o $@
