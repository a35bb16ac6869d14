.format 1
.primitives output
.work_tape 10
.weight_count 100
.max_steps 1048576
.task fizz_complete
.examples all

      ALLOCATE 1
loop: INCREMENT -1
      OUTPUT -1
      INCREMENT -1
      OUTPUT -1
      INCREMENT -1
      OUTPUT 3
      JUMP loop
