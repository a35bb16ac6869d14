.format 1
.primitives output
.work_tape 10
.weight_count 100
.max_steps 1048576
.task count
.examples all

loop: OUTPUT 0
      JUMP loop
