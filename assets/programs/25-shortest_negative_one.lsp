.format 1
.primitives output
.work_tape 10
.weight_count 100
.max_steps 1048576
.task negative_one
.examples all

loop: OUTPUT 4
      JUMP loop
      DATA -1
