.format 1
.primitives output
.work_tape 10
.weight_count 100
.max_steps 1048576
.task odd
.examples all

loop: OUTPUT 0
      OUTPUT 1
      JUMP loop
