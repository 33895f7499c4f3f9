# `make differential` builds the differential tester; docs/testing.md describes it.

.PHONY: differential
differential: $(OBJ)/differential

$(OBJ)/differential: $(call objects,tests/differential/tester) $(BASE) | $(BUILD)/lib/librosehip.so
	$(CC) $(CFLAGS) $(LDFLAGS) $^ -L$(BUILD)/lib -Wl,-rpath,'$$ORIGIN/../lib' -lrosehip $(C_LIBRARIES) -o $@
