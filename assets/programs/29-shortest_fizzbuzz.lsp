.format 1
.primitives output
.work_tape 10
.weight_count 100
.max_steps 1048576
.task fizzbuzz
.examples all

loop: OUTPUT 31
      OUTPUT 31
      OUTPUT 0
      OUTPUT 5
      OUTPUT 30
      OUTPUT 0
      OUTPUT 5
      OUTPUT 5
      OUTPUT 0
      OUTPUT 30
      OUTPUT 5
      OUTPUT 0
      OUTPUT 5
      OUTPUT 5
      OUTPUT 32
      JUMP loop
      STOP
