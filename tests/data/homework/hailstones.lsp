      ALLOCATE 2
      GET_INPUT 0 -1          # cell 3 holds 0
loop: OUTPUT -1               # and this opcode is 1
      JUMPLEQ -1 loop end
      ODD -1 -2
      JUMPLEQ -2 3 even
      MULTIPLY -1 end -1      # STOP's opcode is 3
      INCREMENT -1
      JUMP loop
even: HALVE -1
      JUMP loop
end:  STOP
