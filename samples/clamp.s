; An R600 pixel shader that turns its colour black where the red is above a half.
	.cpu	rv770
	.type	clamp, @function
clamp:	ALU_PUSH_BEFORE @test
	JUMP @done POP:1
	ALU_POP_AFTER @black
done:	EXPORT_DONE T0.XYZW EOP
test:	PRED_SETGT * ExecMask,PredicateBit (MASKED), T0.X, 0.5
black:	MOV   T0.X, 0.0
	MOV   T0.Y, 0.0
	MOV * T0.Z, 0.0
