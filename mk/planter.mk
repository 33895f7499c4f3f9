# `make planter` builds the checker's tester; docs/debugging.md describes it.

.PHONY: planter
planter: $(OBJ)/planter

$(OBJ)/planter: $(filter-out %/tester/main.o,$(call objects,tests/check/planter tests/differential/tester)) \
		$(BASE) | $(BUILD)/lib/librosehip.so
	$(CC) $(CFLAGS) $(LDFLAGS) $^ -L$(BUILD)/lib -Wl,-rpath,'$$ORIGIN/../lib' -lrosehip $(C_LIBRARIES) -o $@
