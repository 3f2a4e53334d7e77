/* The addresses of QEMU's mps2-an386 board, with the memory of a small microcontroller. */
MEMORY {
  flash (rx) : ORIGIN = 0x00000000, LENGTH = 256K
  ram (rw)   : ORIGIN = 0x20000000, LENGTH = 64K
}
ENTRY(reset)

SECTIONS {
  .text : {
    LONG(ORIGIN(ram) + LENGTH(ram))
    KEEP(*(.vectors))
    *(.text*)
  } > flash
  .rodata : { *(.rodata*) } > flash
  .ARM.exidx : { *(.ARM.exidx*) } > flash
  .data : ALIGN(4) { dataStart = .; *(.data*) dataEnd = .; } > ram AT > flash
  .bss : ALIGN(4) { *(.bss*) bssEnd = .; } > ram
  ASSERT(bssEnd + 6K <= ORIGIN(ram) + LENGTH(ram), "no room is left for the stack")
dataImage = LOADADDR(.data);
}
