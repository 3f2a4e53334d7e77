// The little that the two programs need of their board.
#pragma once

#include <cstdint>

/// The program. False is a failure.
bool run();

/// Prints through the debugger or the emulator.
void print(const char* text);
void printHex(uint32_t value);
