.format 1
.primitives output
.work_tape 10
.weight_count 100
.max_steps 1048576
.task fizzbuzz_complete
.examples all

      ALLOCATE 2
loop: INCREMENT -1
      OUTPUT -1
      INCREMENT -1
      OUTPUT -1
      INCREMENT -1
      INCREMENT -1
      OUTPUT 3
      OUTPUT -1
      OUTPUT 35
      OUTPUT 3
      SUBTRACT 62 -1 -1
      OUTPUT -1
      INCREMENT -1
      OUTPUT -1
      ADD -1 15 -2
      OUTPUT 3
      OUTPUT 35
      OUTPUT -2
      ADD 1 -2 -2
      OUTPUT 3
      OUTPUT -2
      INCREMENT -2
      OUTPUT -2
      OUTPUT 62
      ADD -2 4 -1
      JUMP loop
      DATA -3
