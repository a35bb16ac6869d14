.format 1
.primitives output
.work_tape 1000
.weight_count 100
.max_steps 1048576
.inputs 3,-2
.task count
.examples random:2
.seed 5

loop: OUTPUT 0
      JUMP loop
