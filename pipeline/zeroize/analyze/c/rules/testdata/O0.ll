; ModuleID = 'faults.c'
source_filename = "faults.c"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

%struct.block = type { [32 x i8] }

; Function Attrs: noinline nounwind optnone uwtable
define dso_local void @clean() #0 !dbg !12 {
entry:
  %key = alloca [32 x i8], align 16
  %public_key = alloca [32 x i8], align 16
  call void @llvm.dbg.declare(metadata [32 x i8]* %key, metadata !16, metadata !DIExpression()), !dbg !21
  call void @llvm.dbg.declare(metadata [32 x i8]* %public_key, metadata !22, metadata !DIExpression()), !dbg !23
  %arraydecay = getelementptr inbounds [32 x i8], [32 x i8]* %key, i64 0, i64 0, !dbg !24
  call void @derive(i8* noundef %arraydecay), !dbg !25
  %arraydecay1 = getelementptr inbounds [32 x i8], [32 x i8]* %public_key, i64 0, i64 0, !dbg !26
  call void @derive(i8* noundef %arraydecay1), !dbg !27
  %arraydecay2 = getelementptr inbounds [32 x i8], [32 x i8]* %key, i64 0, i64 0, !dbg !28
  call void @explicit_bzero(i8* noundef %arraydecay2, i64 noundef 32), !dbg !29
  ret void, !dbg !30
}

; Function Attrs: nofree nosync nounwind readnone speculatable willreturn
declare void @llvm.dbg.declare(metadata, metadata, metadata) #1

declare void @derive(i8* noundef) #2

declare void @explicit_bzero(i8* noundef, i64 noundef) #2

; Function Attrs: noinline nounwind optnone uwtable
define dso_local void @missing() #0 !dbg !31 {
entry:
  %key = alloca [32 x i8], align 16
  call void @llvm.dbg.declare(metadata [32 x i8]* %key, metadata !32, metadata !DIExpression()), !dbg !33
  %arraydecay = getelementptr inbounds [32 x i8], [32 x i8]* %key, i64 0, i64 0, !dbg !34
  call void @derive(i8* noundef %arraydecay), !dbg !35
  ret void, !dbg !36
}

; Function Attrs: noinline nounwind optnone uwtable
define dso_local void @copied(i8* noundef %seed) #0 !dbg !37 {
entry:
  %seed.addr = alloca i8*, align 8
  %b = alloca [32 x i8], align 16
  store i8* %seed, i8** %seed.addr, align 8
  call void @llvm.dbg.declare(metadata i8** %seed.addr, metadata !42, metadata !DIExpression()), !dbg !43
  call void @llvm.dbg.declare(metadata [32 x i8]* %b, metadata !44, metadata !DIExpression()), !dbg !45
  %arraydecay = getelementptr inbounds [32 x i8], [32 x i8]* %b, i64 0, i64 0, !dbg !46
  %0 = load i8*, i8** %seed.addr, align 8, !dbg !47
  call void @llvm.memcpy.p0i8.p0i8.i64(i8* align 16 %arraydecay, i8* align 1 %0, i64 32, i1 false), !dbg !46
  %arraydecay1 = getelementptr inbounds [32 x i8], [32 x i8]* %b, i64 0, i64 0, !dbg !48
  call void @derive(i8* noundef %arraydecay1), !dbg !49
  ret void, !dbg !50
}

; Function Attrs: argmemonly nofree nounwind willreturn
declare void @llvm.memcpy.p0i8.p0i8.i64(i8* noalias nocapture writeonly, i8* noalias nocapture readonly, i64, i1 immarg) #3

; Function Attrs: noinline nounwind optnone uwtable
define dso_local void @partial() #0 !dbg !51 {
entry:
  %key = alloca [32 x i8], align 16
  call void @llvm.dbg.declare(metadata [32 x i8]* %key, metadata !52, metadata !DIExpression()), !dbg !53
  %arraydecay = getelementptr inbounds [32 x i8], [32 x i8]* %key, i64 0, i64 0, !dbg !54
  call void @derive(i8* noundef %arraydecay), !dbg !55
  %arraydecay1 = getelementptr inbounds [32 x i8], [32 x i8]* %key, i64 0, i64 0, !dbg !56
  call void @explicit_bzero(i8* noundef %arraydecay1, i64 noundef 16), !dbg !57
  ret void, !dbg !58
}

; Function Attrs: noinline nounwind optnone uwtable
define dso_local void @removed() #0 !dbg !59 {
entry:
  %b = alloca [32 x i8], align 16
  call void @llvm.dbg.declare(metadata [32 x i8]* %b, metadata !60, metadata !DIExpression()), !dbg !61
  %arraydecay = getelementptr inbounds [32 x i8], [32 x i8]* %b, i64 0, i64 0, !dbg !62
  call void @derive(i8* noundef %arraydecay), !dbg !63
  %arraydecay1 = getelementptr inbounds [32 x i8], [32 x i8]* %b, i64 0, i64 0, !dbg !64
  call void @llvm.memset.p0i8.i64(i8* align 16 %arraydecay1, i8 0, i64 32, i1 false), !dbg !64
  ret void, !dbg !65
}

; Function Attrs: argmemonly nofree nounwind willreturn writeonly
declare void @llvm.memset.p0i8.i64(i8* nocapture writeonly, i8, i64, i1 immarg) #4

; Function Attrs: noinline nounwind optnone uwtable
define dso_local i32 @error_path() #0 !dbg !66 {
entry:
  %retval = alloca i32, align 4
  %key = alloca [32 x i8], align 16
  call void @llvm.dbg.declare(metadata [32 x i8]* %key, metadata !70, metadata !DIExpression()), !dbg !71
  %arraydecay = getelementptr inbounds [32 x i8], [32 x i8]* %key, i64 0, i64 0, !dbg !72
  call void @derive(i8* noundef %arraydecay), !dbg !73
  %call = call i32 @ready(), !dbg !74
  %tobool = icmp ne i32 %call, 0, !dbg !74
  br i1 %tobool, label %if.end, label %if.then, !dbg !76

if.then:                                          ; preds = %entry
  store i32 -1, i32* %retval, align 4, !dbg !77
  br label %return, !dbg !77

if.end:                                           ; preds = %entry
  %arraydecay1 = getelementptr inbounds [32 x i8], [32 x i8]* %key, i64 0, i64 0, !dbg !78
  call void @explicit_bzero(i8* noundef %arraydecay1, i64 noundef 32), !dbg !79
  store i32 0, i32* %retval, align 4, !dbg !80
  br label %return, !dbg !80

return:                                           ; preds = %if.end, %if.then
  %0 = load i32, i32* %retval, align 4, !dbg !81
  ret i32 %0, !dbg !81
}

declare i32 @ready() #2

; Function Attrs: noinline nounwind optnone uwtable
define dso_local void @one_branch(i32 noundef %n) #0 !dbg !82 {
entry:
  %n.addr = alloca i32, align 4
  %key = alloca [32 x i8], align 16
  store i32 %n, i32* %n.addr, align 4
  call void @llvm.dbg.declare(metadata i32* %n.addr, metadata !85, metadata !DIExpression()), !dbg !86
  call void @llvm.dbg.declare(metadata [32 x i8]* %key, metadata !87, metadata !DIExpression()), !dbg !88
  %arraydecay = getelementptr inbounds [32 x i8], [32 x i8]* %key, i64 0, i64 0, !dbg !89
  call void @derive(i8* noundef %arraydecay), !dbg !90
  %0 = load i32, i32* %n.addr, align 4, !dbg !91
  %tobool = icmp ne i32 %0, 0, !dbg !91
  br i1 %tobool, label %if.then, label %if.end, !dbg !93

if.then:                                          ; preds = %entry
  %arraydecay1 = getelementptr inbounds [32 x i8], [32 x i8]* %key, i64 0, i64 0, !dbg !94
  call void @explicit_bzero(i8* noundef %arraydecay1, i64 noundef 32), !dbg !95
  br label %if.end, !dbg !95

if.end:                                           ; preds = %if.then, %entry
  ret void, !dbg !96
}

; Function Attrs: noinline nounwind optnone uwtable
define dso_local void @unlocked() #0 !dbg !97 {
entry:
  %key = alloca i8*, align 8
  call void @llvm.dbg.declare(metadata i8** %key, metadata !98, metadata !DIExpression()), !dbg !100
  %call = call i8* @malloc(i64 noundef 32), !dbg !101
  store i8* %call, i8** %key, align 8, !dbg !100
  %0 = load i8*, i8** %key, align 8, !dbg !102
  call void @derive(i8* noundef %0), !dbg !103
  %1 = load i8*, i8** %key, align 8, !dbg !104
  call void @explicit_bzero(i8* noundef %1, i64 noundef 32), !dbg !105
  %2 = load i8*, i8** %key, align 8, !dbg !106
  call void @free(i8* noundef %2), !dbg !107
  ret void, !dbg !108
}

declare i8* @malloc(i64 noundef) #2

declare void @free(i8* noundef) #2

; Function Attrs: noinline nounwind optnone uwtable
define dso_local void @short_loop() #0 !dbg !109 {
entry:
  %key = alloca [4 x i64], align 16
  %i = alloca i32, align 4
  call void @llvm.dbg.declare(metadata [4 x i64]* %key, metadata !110, metadata !DIExpression()), !dbg !116
  %arraydecay = getelementptr inbounds [4 x i64], [4 x i64]* %key, i64 0, i64 0, !dbg !117
  %0 = bitcast i64* %arraydecay to i8*, !dbg !118
  call void @derive(i8* noundef %0), !dbg !119
  call void @llvm.dbg.declare(metadata i32* %i, metadata !120, metadata !DIExpression()), !dbg !122
  store i32 0, i32* %i, align 4, !dbg !122
  br label %for.cond, !dbg !123

for.cond:                                         ; preds = %for.inc, %entry
  %1 = load i32, i32* %i, align 4, !dbg !124
  %cmp = icmp slt i32 %1, 2, !dbg !126
  br i1 %cmp, label %for.body, label %for.end, !dbg !127

for.body:                                         ; preds = %for.cond
  %2 = load i32, i32* %i, align 4, !dbg !128
  %idxprom = sext i32 %2 to i64, !dbg !129
  %arrayidx = getelementptr inbounds [4 x i64], [4 x i64]* %key, i64 0, i64 %idxprom, !dbg !129
  store volatile i64 0, i64* %arrayidx, align 8, !dbg !130
  br label %for.inc, !dbg !129

for.inc:                                          ; preds = %for.body
  %3 = load i32, i32* %i, align 4, !dbg !131
  %inc = add nsw i32 %3, 1, !dbg !131
  store i32 %inc, i32* %i, align 4, !dbg !131
  br label %for.cond, !dbg !132, !llvm.loop !133

for.end:                                          ; preds = %for.cond
  ret void, !dbg !136
}

; Function Attrs: noinline nounwind optnone uwtable
define dso_local void @temporary() #0 !dbg !137 {
entry:
  %key = alloca %struct.block, align 1
  %tmp = alloca %struct.block, align 1
  call void @llvm.dbg.declare(metadata %struct.block* %key, metadata !138, metadata !DIExpression()), !dbg !142
  %0 = bitcast %struct.block* %key to i8*, !dbg !143
  call void @derive(i8* noundef %0), !dbg !144
  call void @next_block(%struct.block* sret(%struct.block) align 1 %tmp), !dbg !145
  %1 = bitcast %struct.block* %key to i8*, !dbg !145
  %2 = bitcast %struct.block* %tmp to i8*, !dbg !145
  call void @llvm.memcpy.p0i8.p0i8.i64(i8* align 1 %1, i8* align 1 %2, i64 32, i1 false), !dbg !145
  %3 = bitcast %struct.block* %key to i8*, !dbg !146
  call void @derive(i8* noundef %3), !dbg !147
  %4 = bitcast %struct.block* %key to i8*, !dbg !148
  call void @explicit_bzero(i8* noundef %4, i64 noundef 32), !dbg !149
  ret void, !dbg !150
}

declare void @next_block(%struct.block* sret(%struct.block) align 1) #2

; Function Attrs: noinline nounwind optnone uwtable
define dso_local void @spilled(<2 x i64>* noundef %out) #0 !dbg !151 {
entry:
  %out.addr = alloca <2 x i64>*, align 8
  %key = alloca [2 x <2 x i64>], align 16
  %first = alloca <2 x i64>, align 16
  store <2 x i64>* %out, <2 x i64>** %out.addr, align 8
  call void @llvm.dbg.declare(metadata <2 x i64>** %out.addr, metadata !159, metadata !DIExpression()), !dbg !160
  call void @llvm.dbg.declare(metadata [2 x <2 x i64>]* %key, metadata !161, metadata !DIExpression()), !dbg !163
  %arraydecay = getelementptr inbounds [2 x <2 x i64>], [2 x <2 x i64>]* %key, i64 0, i64 0, !dbg !164
  %0 = bitcast <2 x i64>* %arraydecay to i8*, !dbg !164
  call void @derive(i8* noundef %0), !dbg !165
  call void @llvm.dbg.declare(metadata <2 x i64>* %first, metadata !166, metadata !DIExpression()), !dbg !167
  %arrayidx = getelementptr inbounds [2 x <2 x i64>], [2 x <2 x i64>]* %key, i64 0, i64 0, !dbg !168
  %1 = load <2 x i64>, <2 x i64>* %arrayidx, align 16, !dbg !168
  store <2 x i64> %1, <2 x i64>* %first, align 16, !dbg !167
  %call = call i32 @ready(), !dbg !169
  %2 = load <2 x i64>, <2 x i64>* %first, align 16, !dbg !170
  %3 = load <2 x i64>*, <2 x i64>** %out.addr, align 8, !dbg !171
  %4 = load <2 x i64>, <2 x i64>* %3, align 16, !dbg !172
  %xor = xor <2 x i64> %4, %2, !dbg !172
  store <2 x i64> %xor, <2 x i64>* %3, align 16, !dbg !172
  %arraydecay1 = getelementptr inbounds [2 x <2 x i64>], [2 x <2 x i64>]* %key, i64 0, i64 0, !dbg !173
  %5 = bitcast <2 x i64>* %arraydecay1 to i8*, !dbg !173
  call void @explicit_bzero(i8* noundef %5, i64 noundef 32), !dbg !174
  ret void, !dbg !175
}

attributes #0 = { noinline nounwind optnone uwtable "frame-pointer"="all" "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #1 = { nofree nosync nounwind readnone speculatable willreturn }
attributes #2 = { "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #3 = { argmemonly nofree nounwind willreturn }
attributes #4 = { argmemonly nofree nounwind willreturn writeonly }

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!4, !5, !6, !7, !8, !9, !10}
!llvm.ident = !{!11}

!0 = distinct !DICompileUnit(language: DW_LANG_C99, file: !1, producer: "", isOptimized: false, runtimeVersion: 0, emissionKind: FullDebug, retainedTypes: !2, splitDebugInlining: false, nameTableKind: None)
!1 = !DIFile(filename: "faults.c", directory: "/", checksumkind: CSK_MD5, checksum: "68e1a611863dc8516c656f199a989743")
!2 = !{!3}
!3 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: null, size: 64)
!4 = !{i32 7, !"Dwarf Version", i32 5}
!5 = !{i32 2, !"Debug Info Version", i32 3}
!6 = !{i32 1, !"wchar_size", i32 4}
!7 = !{i32 7, !"PIC Level", i32 2}
!8 = !{i32 7, !"PIE Level", i32 2}
!9 = !{i32 7, !"uwtable", i32 1}
!10 = !{i32 7, !"frame-pointer", i32 2}
!11 = !{!""}
!12 = distinct !DISubprogram(name: "clean", scope: !1, file: !1, line: 6, type: !13, scopeLine: 6, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition, unit: !0, retainedNodes: !15)
!13 = !DISubroutineType(types: !14)
!14 = !{null}
!15 = !{}
!16 = !DILocalVariable(name: "key", scope: !12, file: !1, line: 6, type: !17)
!17 = !DICompositeType(tag: DW_TAG_array_type, baseType: !18, size: 256, elements: !19)
!18 = !DIBasicType(name: "char", size: 8, encoding: DW_ATE_signed_char)
!19 = !{!20}
!20 = !DISubrange(count: 32)
!21 = !DILocation(line: 6, column: 25, scope: !12)
!22 = !DILocalVariable(name: "public_key", scope: !12, file: !1, line: 6, type: !17)
!23 = !DILocation(line: 6, column: 34, scope: !12)
!24 = !DILocation(line: 6, column: 57, scope: !12)
!25 = !DILocation(line: 6, column: 50, scope: !12)
!26 = !DILocation(line: 6, column: 70, scope: !12)
!27 = !DILocation(line: 6, column: 63, scope: !12)
!28 = !DILocation(line: 6, column: 98, scope: !12)
!29 = !DILocation(line: 6, column: 83, scope: !12)
!30 = !DILocation(line: 6, column: 108, scope: !12)
!31 = distinct !DISubprogram(name: "missing", scope: !1, file: !1, line: 8, type: !13, scopeLine: 8, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition, unit: !0, retainedNodes: !15)
!32 = !DILocalVariable(name: "key", scope: !31, file: !1, line: 8, type: !17)
!33 = !DILocation(line: 8, column: 27, scope: !31)
!34 = !DILocation(line: 8, column: 43, scope: !31)
!35 = !DILocation(line: 8, column: 36, scope: !31)
!36 = !DILocation(line: 8, column: 49, scope: !31)
!37 = distinct !DISubprogram(name: "copied", scope: !1, file: !1, line: 10, type: !38, scopeLine: 10, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition, unit: !0, retainedNodes: !15)
!38 = !DISubroutineType(types: !39)
!39 = !{null, !40}
!40 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !41, size: 64)
!41 = !DIDerivedType(tag: DW_TAG_const_type, baseType: !18)
!42 = !DILocalVariable(name: "seed", arg: 1, scope: !37, file: !1, line: 10, type: !40)
!43 = !DILocation(line: 10, column: 25, scope: !37)
!44 = !DILocalVariable(name: "b", scope: !37, file: !1, line: 10, type: !17)
!45 = !DILocation(line: 10, column: 38, scope: !37)
!46 = !DILocation(line: 10, column: 45, scope: !37)
!47 = !DILocation(line: 10, column: 65, scope: !37)
!48 = !DILocation(line: 10, column: 83, scope: !37)
!49 = !DILocation(line: 10, column: 76, scope: !37)
!50 = !DILocation(line: 10, column: 87, scope: !37)
!51 = distinct !DISubprogram(name: "partial", scope: !1, file: !1, line: 12, type: !13, scopeLine: 12, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition, unit: !0, retainedNodes: !15)
!52 = !DILocalVariable(name: "key", scope: !51, file: !1, line: 12, type: !17)
!53 = !DILocation(line: 12, column: 27, scope: !51)
!54 = !DILocation(line: 12, column: 43, scope: !51)
!55 = !DILocation(line: 12, column: 36, scope: !51)
!56 = !DILocation(line: 12, column: 64, scope: !51)
!57 = !DILocation(line: 12, column: 49, scope: !51)
!58 = !DILocation(line: 12, column: 74, scope: !51)
!59 = distinct !DISubprogram(name: "removed", scope: !1, file: !1, line: 14, type: !13, scopeLine: 14, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition, unit: !0, retainedNodes: !15)
!60 = !DILocalVariable(name: "b", scope: !59, file: !1, line: 14, type: !17)
!61 = !DILocation(line: 14, column: 27, scope: !59)
!62 = !DILocation(line: 14, column: 41, scope: !59)
!63 = !DILocation(line: 14, column: 34, scope: !59)
!64 = !DILocation(line: 14, column: 45, scope: !59)
!65 = !DILocation(line: 14, column: 73, scope: !59)
!66 = distinct !DISubprogram(name: "error_path", scope: !1, file: !1, line: 16, type: !67, scopeLine: 16, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition, unit: !0, retainedNodes: !15)
!67 = !DISubroutineType(types: !68)
!68 = !{!69}
!69 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!70 = !DILocalVariable(name: "key", scope: !66, file: !1, line: 17, type: !17)
!71 = !DILocation(line: 17, column: 10, scope: !66)
!72 = !DILocation(line: 18, column: 12, scope: !66)
!73 = !DILocation(line: 18, column: 5, scope: !66)
!74 = !DILocation(line: 19, column: 10, scope: !75)
!75 = distinct !DILexicalBlock(scope: !66, file: !1, line: 19, column: 9)
!76 = !DILocation(line: 19, column: 9, scope: !66)
!77 = !DILocation(line: 20, column: 9, scope: !75)
!78 = !DILocation(line: 21, column: 20, scope: !66)
!79 = !DILocation(line: 21, column: 5, scope: !66)
!80 = !DILocation(line: 22, column: 5, scope: !66)
!81 = !DILocation(line: 23, column: 1, scope: !66)
!82 = distinct !DISubprogram(name: "one_branch", scope: !1, file: !1, line: 25, type: !83, scopeLine: 25, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition, unit: !0, retainedNodes: !15)
!83 = !DISubroutineType(types: !84)
!84 = !{null, !69}
!85 = !DILocalVariable(name: "n", arg: 1, scope: !82, file: !1, line: 25, type: !69)
!86 = !DILocation(line: 25, column: 21, scope: !82)
!87 = !DILocalVariable(name: "key", scope: !82, file: !1, line: 25, type: !17)
!88 = !DILocation(line: 25, column: 31, scope: !82)
!89 = !DILocation(line: 25, column: 47, scope: !82)
!90 = !DILocation(line: 25, column: 40, scope: !82)
!91 = !DILocation(line: 25, column: 57, scope: !92)
!92 = distinct !DILexicalBlock(scope: !82, file: !1, line: 25, column: 57)
!93 = !DILocation(line: 25, column: 57, scope: !82)
!94 = !DILocation(line: 25, column: 75, scope: !92)
!95 = !DILocation(line: 25, column: 60, scope: !92)
!96 = !DILocation(line: 25, column: 85, scope: !82)
!97 = distinct !DISubprogram(name: "unlocked", scope: !1, file: !1, line: 27, type: !13, scopeLine: 27, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition, unit: !0, retainedNodes: !15)
!98 = !DILocalVariable(name: "key", scope: !97, file: !1, line: 27, type: !99)
!99 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !18, size: 64)
!100 = !DILocation(line: 27, column: 29, scope: !97)
!101 = !DILocation(line: 27, column: 35, scope: !97)
!102 = !DILocation(line: 27, column: 54, scope: !97)
!103 = !DILocation(line: 27, column: 47, scope: !97)
!104 = !DILocation(line: 27, column: 75, scope: !97)
!105 = !DILocation(line: 27, column: 60, scope: !97)
!106 = !DILocation(line: 27, column: 90, scope: !97)
!107 = !DILocation(line: 27, column: 85, scope: !97)
!108 = !DILocation(line: 27, column: 96, scope: !97)
!109 = distinct !DISubprogram(name: "short_loop", scope: !1, file: !1, line: 29, type: !13, scopeLine: 29, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition, unit: !0, retainedNodes: !15)
!110 = !DILocalVariable(name: "key", scope: !109, file: !1, line: 30, type: !111)
!111 = !DICompositeType(tag: DW_TAG_array_type, baseType: !112, size: 256, elements: !114)
!112 = !DIDerivedType(tag: DW_TAG_volatile_type, baseType: !113)
!113 = !DIBasicType(name: "long", size: 64, encoding: DW_ATE_signed)
!114 = !{!115}
!115 = !DISubrange(count: 4)
!116 = !DILocation(line: 30, column: 19, scope: !109)
!117 = !DILocation(line: 31, column: 20, scope: !109)
!118 = !DILocation(line: 31, column: 12, scope: !109)
!119 = !DILocation(line: 31, column: 5, scope: !109)
!120 = !DILocalVariable(name: "i", scope: !121, file: !1, line: 32, type: !69)
!121 = distinct !DILexicalBlock(scope: !109, file: !1, line: 32, column: 5)
!122 = !DILocation(line: 32, column: 14, scope: !121)
!123 = !DILocation(line: 32, column: 10, scope: !121)
!124 = !DILocation(line: 32, column: 21, scope: !125)
!125 = distinct !DILexicalBlock(scope: !121, file: !1, line: 32, column: 5)
!126 = !DILocation(line: 32, column: 23, scope: !125)
!127 = !DILocation(line: 32, column: 5, scope: !121)
!128 = !DILocation(line: 33, column: 13, scope: !125)
!129 = !DILocation(line: 33, column: 9, scope: !125)
!130 = !DILocation(line: 33, column: 16, scope: !125)
!131 = !DILocation(line: 32, column: 29, scope: !125)
!132 = !DILocation(line: 32, column: 5, scope: !125)
!133 = distinct !{!133, !127, !134, !135}
!134 = !DILocation(line: 33, column: 18, scope: !121)
!135 = !{!"llvm.loop.mustprogress"}
!136 = !DILocation(line: 34, column: 1, scope: !109)
!137 = distinct !DISubprogram(name: "temporary", scope: !1, file: !1, line: 38, type: !13, scopeLine: 38, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition, unit: !0, retainedNodes: !15)
!138 = !DILocalVariable(name: "key", scope: !137, file: !1, line: 39, type: !139)
!139 = distinct !DICompositeType(tag: DW_TAG_structure_type, name: "block", file: !1, line: 36, size: 256, elements: !140)
!140 = !{!141}
!141 = !DIDerivedType(tag: DW_TAG_member, name: "bytes", scope: !139, file: !1, line: 36, baseType: !17, size: 256)
!142 = !DILocation(line: 39, column: 18, scope: !137)
!143 = !DILocation(line: 40, column: 12, scope: !137)
!144 = !DILocation(line: 40, column: 5, scope: !137)
!145 = !DILocation(line: 41, column: 11, scope: !137)
!146 = !DILocation(line: 42, column: 12, scope: !137)
!147 = !DILocation(line: 42, column: 5, scope: !137)
!148 = !DILocation(line: 43, column: 20, scope: !137)
!149 = !DILocation(line: 43, column: 5, scope: !137)
!150 = !DILocation(line: 44, column: 1, scope: !137)
!151 = distinct !DISubprogram(name: "spilled", scope: !1, file: !1, line: 48, type: !152, scopeLine: 48, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition, unit: !0, retainedNodes: !15)
!152 = !DISubroutineType(types: !153)
!153 = !{null, !154}
!154 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !155, size: 64)
!155 = !DIDerivedType(tag: DW_TAG_typedef, name: "lane", file: !1, line: 46, baseType: !156)
!156 = !DICompositeType(tag: DW_TAG_array_type, baseType: !113, size: 128, flags: DIFlagVector, elements: !157)
!157 = !{!158}
!158 = !DISubrange(count: 2)
!159 = !DILocalVariable(name: "out", arg: 1, scope: !151, file: !1, line: 48, type: !154)
!160 = !DILocation(line: 48, column: 20, scope: !151)
!161 = !DILocalVariable(name: "key", scope: !151, file: !1, line: 49, type: !162)
!162 = !DICompositeType(tag: DW_TAG_array_type, baseType: !155, size: 256, elements: !157)
!163 = !DILocation(line: 49, column: 10, scope: !151)
!164 = !DILocation(line: 50, column: 12, scope: !151)
!165 = !DILocation(line: 50, column: 5, scope: !151)
!166 = !DILocalVariable(name: "first", scope: !151, file: !1, line: 51, type: !155)
!167 = !DILocation(line: 51, column: 10, scope: !151)
!168 = !DILocation(line: 51, column: 18, scope: !151)
!169 = !DILocation(line: 52, column: 5, scope: !151)
!170 = !DILocation(line: 53, column: 13, scope: !151)
!171 = !DILocation(line: 53, column: 6, scope: !151)
!172 = !DILocation(line: 53, column: 10, scope: !151)
!173 = !DILocation(line: 54, column: 20, scope: !151)
!174 = !DILocation(line: 54, column: 5, scope: !151)
!175 = !DILocation(line: 55, column: 1, scope: !151)
