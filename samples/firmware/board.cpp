#include "board.hpp"

#include <cstdint>
#include <cstring>

extern "C" char dataImage[], dataStart[], dataEnd[], bssEnd[];

namespace {

// Of Arm's semihosting interface.
constexpr uint32_t kOpen = 0x01, kWriteText = 0x04, kWrite = 0x05, kExit = 0x18, kFinished = 0x20026, kFailed = 0x20023;

uintptr_t callHost(uint32_t operation, uintptr_t argument) {
  uintptr_t result = 0;
  asm volatile("mov r0, %1\nmov r1, %2\nbkpt 0xAB\nmov %0, r0"
               : "=r"(result)
               : "r"(operation), "r"(argument)
               : "r0", "r1", "memory");
  return result;
}

/// Control, reload value and count. It counts down at 25 MHz.
volatile uint32_t* sysTick() { return reinterpret_cast<volatile uint32_t*>(0xE000E010); }
constexpr uint32_t kLargestCount = 0xFFFFFF, kNanosecondsInTick = 40;

void fault() { callHost(kExit, kFailed); }

}  // namespace

void print(const char* text) { callHost(kWriteText, reinterpret_cast<uintptr_t>(text)); }

void printNumber(uint32_t value) {
  char text[] = "0000000000 ";
  int first = 10;
  do text[--first] = static_cast<char>('0' + value % 10);
  while ((value /= 10) > 0);
  print(text + first);
}

void sendPixels(const uint16_t* pixels, int count) {
  static uintptr_t file = 0;
  static constexpr char kName[] = "frames.rgb565";
  constexpr uintptr_t kForWritingBytes = 5;
  const uintptr_t opening[] = {reinterpret_cast<uintptr_t>(kName), kForWritingBytes, sizeof kName - 1};
  if (file == 0) file = callHost(kOpen, reinterpret_cast<uintptr_t>(opening));
  const uintptr_t writing[] = {file, reinterpret_cast<uintptr_t>(pixels), count * sizeof(uint16_t)};
  callHost(kWrite, reinterpret_cast<uintptr_t>(writing));
}

void startCounting() {
  constexpr uint32_t kOnWithCoreClock = 5;
  sysTick()[1] = kLargestCount;
  sysTick()[2] = 0;
  sysTick()[0] = kOnWithCoreClock;
}

uint32_t instructionsCounted() { return (kLargestCount - sysTick()[2]) * kNanosecondsInTick; }

extern "C" void reset() {
  *reinterpret_cast<volatile uint32_t*>(0xE000ED88) = 0xF << 20;  // Turns the floating-point unit on.
  asm volatile("dsb\nisb" ::: "memory");
  std::memcpy(dataStart, dataImage, dataEnd - dataStart);
  std::memset(dataEnd, 0, bssEnd - dataEnd);
  callHost(kExit, run() ? kFinished : kFailed);
}

[[gnu::used, gnu::section(".vectors")]] void (*const kVectors[])() = {reset, fault, fault};
