	.text
	.file	"faults.c"
	.globl	clean                           # -- Begin function clean
	.p2align	4, 0x90
	.type	clean,@function
clean:                                  # @clean
	.file	0 "/" "faults.c" md5 0x68e1a611863dc8516c656f199a989743
	.loc	0 6 0                           # faults.c:6:0
# %bb.0:                                # %entry
	pushq	%rbx
	subq	$64, %rsp
	#APP
	# slot-marker 0 32 (%rsp)
	#NO_APP
	movq	%rsp, %rbx
	.loc	0 6 50 prologue_end             # faults.c:6:50
	movq	%rbx, %rdi
	callq	derive@PLT
	.loc	0 0 50 is_stmt 0                # faults.c:0:50
	leaq	32(%rsp), %rdi
	.loc	0 6 63                          # faults.c:6:63
	callq	derive@PLT
	.loc	0 6 83                          # faults.c:6:83
	movl	$32, %esi
	movq	%rbx, %rdi
	callq	explicit_bzero@PLT
	.loc	0 6 108                         # faults.c:6:108
	addq	$64, %rsp
	popq	%rbx
	retq
	.size	clean, .Lfunc_end0-clean
                                        # -- End function
	.globl	missing                         # -- Begin function missing
	.p2align	4, 0x90
	.type	missing,@function
missing:                                # @missing
	.loc	0 8 0 is_stmt 1                 # faults.c:8:0
# %bb.0:                                # %entry
	subq	$40, %rsp
	#APP
	# slot-marker 1 32 (%rsp)
	#NO_APP
	movq	%rsp, %rdi
	.loc	0 8 36 prologue_end             # faults.c:8:36
	callq	derive@PLT
	.loc	0 8 49 is_stmt 0                # faults.c:8:49
	addq	$40, %rsp
	retq
	.size	missing, .Lfunc_end1-missing
                                        # -- End function
	.globl	copied                          # -- Begin function copied
	.p2align	4, 0x90
	.type	copied,@function
copied:                                 # @copied
	.loc	0 10 0 is_stmt 1                # faults.c:10:0
# %bb.0:                                # %entry
	subq	$40, %rsp
	#APP
	# slot-marker 2 32 (%rsp)
	#NO_APP
	.loc	0 10 45 prologue_end            # faults.c:10:45
	movups	(%rdi), %xmm0
	movups	16(%rdi), %xmm1
	movaps	%xmm1, 16(%rsp)
	movaps	%xmm0, (%rsp)
	movq	%rsp, %rdi
	.loc	0 10 76 is_stmt 0               # faults.c:10:76
	callq	derive@PLT
	.loc	0 10 87                         # faults.c:10:87
	addq	$40, %rsp
	retq
	.size	copied, .Lfunc_end2-copied
                                        # -- End function
	.globl	partial                         # -- Begin function partial
	.p2align	4, 0x90
	.type	partial,@function
partial:                                # @partial
	.loc	0 12 0 is_stmt 1                # faults.c:12:0
# %bb.0:                                # %entry
	pushq	%rbx
	subq	$32, %rsp
	#APP
	# slot-marker 3 32 (%rsp)
	#NO_APP
	movq	%rsp, %rbx
	.loc	0 12 36 prologue_end            # faults.c:12:36
	movq	%rbx, %rdi
	callq	derive@PLT
	.loc	0 12 49 is_stmt 0               # faults.c:12:49
	movl	$16, %esi
	movq	%rbx, %rdi
	callq	explicit_bzero@PLT
	.loc	0 12 74                         # faults.c:12:74
	addq	$32, %rsp
	popq	%rbx
	retq
	.size	partial, .Lfunc_end3-partial
                                        # -- End function
	.globl	removed                         # -- Begin function removed
	.p2align	4, 0x90
	.type	removed,@function
removed:                                # @removed
	.loc	0 14 0 is_stmt 1                # faults.c:14:0
# %bb.0:                                # %entry
	subq	$40, %rsp
	#APP
	# slot-marker 4 32 (%rsp)
	#NO_APP
	movq	%rsp, %rdi
	.loc	0 14 34 prologue_end            # faults.c:14:34
	callq	derive@PLT
	.loc	0 14 73 is_stmt 0               # faults.c:14:73
	addq	$40, %rsp
	retq
	.size	removed, .Lfunc_end4-removed
                                        # -- End function
	.globl	error_path                      # -- Begin function error_path
	.p2align	4, 0x90
	.type	error_path,@function
error_path:                             # @error_path
	.loc	0 16 0 is_stmt 1                # faults.c:16:0
# %bb.0:                                # %entry
	subq	$40, %rsp
	#APP
	# slot-marker 5 32 (%rsp)
	#NO_APP
	movq	%rsp, %rdi
	.loc	0 18 5 prologue_end             # faults.c:18:5
	callq	derive@PLT
	.loc	0 19 10                         # faults.c:19:10
	callq	ready@PLT
	testl	%eax, %eax
	.loc	0 19 9 is_stmt 0                # faults.c:19:9
	je	.LBB5_1
# %bb.2:                                # %if.end
	.loc	0 0 9                           # faults.c:0:9
	movq	%rsp, %rdi
	.loc	0 21 5 is_stmt 1                # faults.c:21:5
	movl	$32, %esi
	callq	explicit_bzero@PLT
	.loc	0 0 5 is_stmt 0                 # faults.c:0:5
	xorl	%eax, %eax
	.loc	0 23 1 is_stmt 1                # faults.c:23:1
	addq	$40, %rsp
	retq
.LBB5_1:
	.loc	0 0 1 is_stmt 0                 # faults.c:0:1
	movl	$-1, %eax
	.loc	0 23 1                          # faults.c:23:1
	addq	$40, %rsp
	retq
	.size	error_path, .Lfunc_end5-error_path
                                        # -- End function
	.globl	one_branch                      # -- Begin function one_branch
	.p2align	4, 0x90
	.type	one_branch,@function
one_branch:                             # @one_branch
	.loc	0 25 0 is_stmt 1                # faults.c:25:0
# %bb.0:                                # %entry
	pushq	%rbx
	subq	$32, %rsp
	movl	%edi, %ebx
	#APP
	# slot-marker 6 32 (%rsp)
	#NO_APP
	movq	%rsp, %rdi
	.loc	0 25 40 prologue_end            # faults.c:25:40
	callq	derive@PLT
	.loc	0 25 57 is_stmt 0               # faults.c:25:57
	testl	%ebx, %ebx
	je	.LBB6_2
# %bb.1:                                # %if.then
	.loc	0 0 57                          # faults.c:0:57
	movq	%rsp, %rdi
	.loc	0 25 60                         # faults.c:25:60
	movl	$32, %esi
	callq	explicit_bzero@PLT
.LBB6_2:                                # %if.end
	.loc	0 25 85                         # faults.c:25:85
	addq	$32, %rsp
	popq	%rbx
	retq
	.size	one_branch, .Lfunc_end6-one_branch
                                        # -- End function
	.globl	short_loop                      # -- Begin function short_loop
	.p2align	4, 0x90
	.type	short_loop,@function
short_loop:                             # @short_loop
	.loc	0 29 0 is_stmt 1                # faults.c:29:0
# %bb.0:                                # %entry
	subq	$40, %rsp
	#APP
	# slot-marker 7 32 (%rsp)
	#NO_APP
	movq	%rsp, %rdi
	.loc	0 31 5 prologue_end             # faults.c:31:5
	callq	derive@PLT
	.loc	0 33 16                         # faults.c:33:16
	movq	$0, (%rsp)
	movq	$0, 8(%rsp)
	.loc	0 34 1                          # faults.c:34:1
	addq	$40, %rsp
	retq
	.size	short_loop, .Lfunc_end7-short_loop
                                        # -- End function
	.globl	temporary                       # -- Begin function temporary
	.p2align	4, 0x90
	.type	temporary,@function
temporary:                              # @temporary
	.loc	0 38 0                          # faults.c:38:0
# %bb.0:                                # %entry
	pushq	%rbx
	subq	$64, %rsp
	#APP
	# slot-marker 8 32 (%rsp)
	#NO_APP
	movq	%rsp, %rbx
	.loc	0 40 5 prologue_end             # faults.c:40:5
	movq	%rbx, %rdi
	callq	derive@PLT
	.loc	0 0 5 is_stmt 0                 # faults.c:0:5
	#APP
	# slot-marker 9 32 32(%rsp)
	#NO_APP
	leaq	32(%rsp), %rdi
	.loc	0 41 11 is_stmt 1               # faults.c:41:11
	callq	next_block@PLT
	movups	32(%rsp), %xmm0
	movups	48(%rsp), %xmm1
	movaps	%xmm1, 16(%rsp)
	movaps	%xmm0, (%rsp)
	.loc	0 42 5                          # faults.c:42:5
	movq	%rbx, %rdi
	callq	derive@PLT
	.loc	0 43 5                          # faults.c:43:5
	movl	$32, %esi
	movq	%rbx, %rdi
	callq	explicit_bzero@PLT
	.loc	0 44 1                          # faults.c:44:1
	addq	$64, %rsp
	popq	%rbx
	retq
	.size	temporary, .Lfunc_end8-temporary
                                        # -- End function
	.globl	spilled                         # -- Begin function spilled
	.p2align	4, 0x90
	.type	spilled,@function
spilled:                                # @spilled
	.loc	0 48 0                          # faults.c:48:0
# %bb.0:                                # %entry
	pushq	%r14
	pushq	%rbx
	subq	$56, %rsp
	movq	%rdi, %rbx
	#APP
	# slot-marker 10 32 16(%rsp)
	#NO_APP
	leaq	16(%rsp), %r14
	.loc	0 50 5 prologue_end             # faults.c:50:5
	movq	%r14, %rdi
	callq	derive@PLT
	.loc	0 51 18                         # faults.c:51:18
	movaps	16(%rsp), %xmm0
	movaps	%xmm0, (%rsp)                   # 16-byte Spill
	.loc	0 52 5                          # faults.c:52:5
	callq	ready@PLT
	.loc	0 0 5 is_stmt 0                 # faults.c:0:5
	movaps	(%rsp), %xmm0                   # 16-byte Reload
	.loc	0 53 10 is_stmt 1               # faults.c:53:10
	xorps	(%rbx), %xmm0
	movaps	%xmm0, (%rbx)
	.loc	0 54 5                          # faults.c:54:5
	movl	$32, %esi
	movq	%r14, %rdi
	callq	explicit_bzero@PLT
	.loc	0 55 1                          # faults.c:55:1
	addq	$56, %rsp
	popq	%rbx
	popq	%r14
	retq
	.size	spilled, .Lfunc_end9-spilled
                                        # -- End function
	.addrsig
