.format 1
.primitives output
.work_tape 1
.weight_count 100
.max_steps 1048576
.task fizz
.examples sums

# Jumps into the work tape.
ALLOCATE 1
MOVE 1 -1
JUMPLEQ 0 0 -1
