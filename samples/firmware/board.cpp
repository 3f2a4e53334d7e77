#include "board.hpp"

#include <cstring>

extern "C" char dataImage[], dataStart[], dataEnd[], bssEnd[];

namespace {

// Of Arm's semihosting interface.
constexpr uint32_t kWriteText = 0x04, kExit = 0x18, kFinished = 0x20026, kFailed = 0x20023;

void callHost(uint32_t operation, uintptr_t argument) {
  asm volatile("mov r0, %0\nmov r1, %1\nbkpt 0xAB" ::"r"(operation), "r"(argument) : "r0", "r1", "memory");
}

void fault() { callHost(kExit, kFailed); }

}  // namespace

void print(const char* text) { callHost(kWriteText, reinterpret_cast<uintptr_t>(text)); }

void printHex(uint32_t value) {
  char text[] = "........ ";
  for (int digit = 7; digit >= 0; --digit, value >>= 4) text[digit] = "0123456789abcdef"[value & 15];
  print(text);
}

extern "C" void reset() {
  *reinterpret_cast<volatile uint32_t*>(0xE000ED88) = 0xF << 20;  // Turns the floating-point unit on.
  asm volatile("dsb\nisb");
  std::memcpy(dataStart, dataImage, dataEnd - dataStart);
  std::memset(dataEnd, 0, bssEnd - dataEnd);
  callHost(kExit, run() ? kFinished : kFailed);
}

[[gnu::used, gnu::section(".vectors")]] void (*const kVectors[])() = {reset, fault, fault};
