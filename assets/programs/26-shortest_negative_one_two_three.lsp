.format 1
.primitives output
.work_tape 10
.weight_count 100
.max_steps 1048576
.task negative_one_two_three
.examples all

loop: OUTPUT 8
      OUTPUT 9
      OUTPUT 10
      JUMP loop
      DATA -1
      DATA -2
      DATA -3
