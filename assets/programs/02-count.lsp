.format 1
.primitives output
.work_tape 1
.weight_count 100
.max_steps 1048576
.task count
.examples sums

# Reads its own opcode as 1.
loop: OUTPUT 0
      JUMP loop
