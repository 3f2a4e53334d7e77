// The little that the two programs need of their board.
#pragma once

#include <cstdint>

/// The program. False is a failure.
bool run();

/// Prints through the debugger or the emulator.
void print(const char* text);
void printNumber(uint32_t value);

/// Where a real board would start a transfer to its display, this one appends to the host's file frames.rgb565.
void sendPixels(const uint16_t* pixels, int count);

/// They count instructions, to the nearest 40, when QEMU runs with `-icount shift=0`.
void startCounting();
uint32_t instructionsCounted();
