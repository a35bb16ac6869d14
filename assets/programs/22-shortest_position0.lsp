.format 1
.primitives output
.work_tape 10
.weight_count 100
.max_steps 1048576
.task position0
.examples all

      ALLOCATE 1
loop: OUTPUT -1
      INCREMENT -1
      JUMP loop
