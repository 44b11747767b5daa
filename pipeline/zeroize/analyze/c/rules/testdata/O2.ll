; ModuleID = 'faults.c'
source_filename = "faults.c"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

%struct.block = type { [32 x i8] }

; Function Attrs: nounwind uwtable
define dso_local void @clean() local_unnamed_addr #0 !dbg !9 {
entry:
  %key = alloca [32 x i8], align 16
  %public_key = alloca [32 x i8], align 16
  %0 = getelementptr inbounds [32 x i8], [32 x i8]* %key, i64 0, i64 0, !dbg !12
  call void @llvm.lifetime.start.p0i8(i64 32, i8* nonnull %0) #6, !dbg !12
  %1 = getelementptr inbounds [32 x i8], [32 x i8]* %public_key, i64 0, i64 0, !dbg !12
  call void @llvm.lifetime.start.p0i8(i64 32, i8* nonnull %1) #6, !dbg !12
  call void @derive(i8* noundef nonnull %0) #6, !dbg !13
  call void @derive(i8* noundef nonnull %1) #6, !dbg !14
  call void @explicit_bzero(i8* noundef nonnull %0, i64 noundef 32) #6, !dbg !15
  call void @llvm.lifetime.end.p0i8(i64 32, i8* nonnull %1) #6, !dbg !16
  call void @llvm.lifetime.end.p0i8(i64 32, i8* nonnull %0) #6, !dbg !16
  ret void, !dbg !16
}

; Function Attrs: argmemonly mustprogress nofree nosync nounwind willreturn
declare void @llvm.lifetime.start.p0i8(i64 immarg, i8* nocapture) #1

declare !dbg !17 void @derive(i8* noundef) local_unnamed_addr #2

declare !dbg !18 void @explicit_bzero(i8* noundef, i64 noundef) local_unnamed_addr #2

; Function Attrs: argmemonly mustprogress nofree nosync nounwind willreturn
declare void @llvm.lifetime.end.p0i8(i64 immarg, i8* nocapture) #1

; Function Attrs: nounwind uwtable
define dso_local void @missing() local_unnamed_addr #0 !dbg !19 {
entry:
  %key = alloca [32 x i8], align 16
  %0 = getelementptr inbounds [32 x i8], [32 x i8]* %key, i64 0, i64 0, !dbg !20
  call void @llvm.lifetime.start.p0i8(i64 32, i8* nonnull %0) #6, !dbg !20
  call void @derive(i8* noundef nonnull %0) #6, !dbg !21
  call void @llvm.lifetime.end.p0i8(i64 32, i8* nonnull %0) #6, !dbg !22
  ret void, !dbg !22
}

; Function Attrs: nounwind uwtable
define dso_local void @copied(i8* nocapture noundef readonly %seed) local_unnamed_addr #0 !dbg !23 {
entry:
  %b = alloca [32 x i8], align 16
  %0 = getelementptr inbounds [32 x i8], [32 x i8]* %b, i64 0, i64 0, !dbg !24
  call void @llvm.lifetime.start.p0i8(i64 32, i8* nonnull %0) #6, !dbg !24
  call void @llvm.memcpy.p0i8.p0i8.i64(i8* noundef nonnull align 16 dereferenceable(32) %0, i8* noundef nonnull align 1 dereferenceable(32) %seed, i64 32, i1 false), !dbg !25
  call void @derive(i8* noundef nonnull %0) #6, !dbg !26
  call void @llvm.lifetime.end.p0i8(i64 32, i8* nonnull %0) #6, !dbg !27
  ret void, !dbg !27
}

; Function Attrs: argmemonly mustprogress nofree nounwind willreturn
declare void @llvm.memcpy.p0i8.p0i8.i64(i8* noalias nocapture writeonly, i8* noalias nocapture readonly, i64, i1 immarg) #3

; Function Attrs: nounwind uwtable
define dso_local void @partial() local_unnamed_addr #0 !dbg !28 {
entry:
  %key = alloca [32 x i8], align 16
  %0 = getelementptr inbounds [32 x i8], [32 x i8]* %key, i64 0, i64 0, !dbg !29
  call void @llvm.lifetime.start.p0i8(i64 32, i8* nonnull %0) #6, !dbg !29
  call void @derive(i8* noundef nonnull %0) #6, !dbg !30
  call void @explicit_bzero(i8* noundef nonnull %0, i64 noundef 16) #6, !dbg !31
  call void @llvm.lifetime.end.p0i8(i64 32, i8* nonnull %0) #6, !dbg !32
  ret void, !dbg !32
}

; Function Attrs: nounwind uwtable
define dso_local void @removed() local_unnamed_addr #0 !dbg !33 {
entry:
  %b = alloca [32 x i8], align 16
  %0 = getelementptr inbounds [32 x i8], [32 x i8]* %b, i64 0, i64 0, !dbg !34
  call void @llvm.lifetime.start.p0i8(i64 32, i8* nonnull %0) #6, !dbg !34
  call void @derive(i8* noundef nonnull %0) #6, !dbg !35
  call void @llvm.lifetime.end.p0i8(i64 32, i8* nonnull %0) #6, !dbg !36
  ret void, !dbg !36
}

; Function Attrs: nounwind uwtable
define dso_local i32 @error_path() local_unnamed_addr #0 !dbg !37 {
entry:
  %key = alloca [32 x i8], align 16
  %0 = getelementptr inbounds [32 x i8], [32 x i8]* %key, i64 0, i64 0, !dbg !38
  call void @llvm.lifetime.start.p0i8(i64 32, i8* nonnull %0) #6, !dbg !38
  call void @derive(i8* noundef nonnull %0) #6, !dbg !39
  %call = call i32 @ready() #6, !dbg !40
  %tobool.not = icmp eq i32 %call, 0, !dbg !40
  br i1 %tobool.not, label %cleanup, label %if.end, !dbg !41

if.end:                                           ; preds = %entry
  call void @explicit_bzero(i8* noundef nonnull %0, i64 noundef 32) #6, !dbg !42
  br label %cleanup, !dbg !43

cleanup:                                          ; preds = %entry, %if.end
  %retval.0 = phi i32 [ 0, %if.end ], [ -1, %entry ], !dbg !44
  call void @llvm.lifetime.end.p0i8(i64 32, i8* nonnull %0) #6, !dbg !45
  ret i32 %retval.0, !dbg !45
}

declare !dbg !46 i32 @ready() local_unnamed_addr #2

; Function Attrs: nounwind uwtable
define dso_local void @one_branch(i32 noundef %n) local_unnamed_addr #0 !dbg !47 {
entry:
  %key = alloca [32 x i8], align 16
  %0 = getelementptr inbounds [32 x i8], [32 x i8]* %key, i64 0, i64 0, !dbg !48
  call void @llvm.lifetime.start.p0i8(i64 32, i8* nonnull %0) #6, !dbg !48
  call void @derive(i8* noundef nonnull %0) #6, !dbg !49
  %tobool.not = icmp eq i32 %n, 0, !dbg !50
  br i1 %tobool.not, label %if.end, label %if.then, !dbg !50

if.then:                                          ; preds = %entry
  call void @explicit_bzero(i8* noundef nonnull %0, i64 noundef 32) #6, !dbg !51
  br label %if.end, !dbg !51

if.end:                                           ; preds = %if.then, %entry
  call void @llvm.lifetime.end.p0i8(i64 32, i8* nonnull %0) #6, !dbg !52
  ret void, !dbg !52
}

; Function Attrs: nounwind uwtable
define dso_local void @unlocked() local_unnamed_addr #0 !dbg !53 {
entry:
  %call = tail call dereferenceable_or_null(32) i8* @malloc(i64 noundef 32), !dbg !54
  tail call void @derive(i8* noundef %call) #6, !dbg !55
  tail call void @explicit_bzero(i8* noundef %call, i64 noundef 32) #6, !dbg !56
  tail call void @free(i8* noundef %call), !dbg !57
  ret void, !dbg !58
}

; Function Attrs: inaccessiblememonly mustprogress nofree nounwind willreturn
declare noalias noundef i8* @malloc(i64 noundef) local_unnamed_addr #4

; Function Attrs: inaccessiblemem_or_argmemonly mustprogress nounwind willreturn
declare void @free(i8* nocapture noundef) local_unnamed_addr #5

; Function Attrs: nounwind uwtable
define dso_local void @short_loop() local_unnamed_addr #0 !dbg !59 {
entry:
  %key = alloca [4 x i64], align 16
  %0 = bitcast [4 x i64]* %key to i8*, !dbg !60
  call void @llvm.lifetime.start.p0i8(i64 32, i8* nonnull %0) #6, !dbg !60
  call void @derive(i8* noundef nonnull %0) #6, !dbg !61
  %arrayidx = getelementptr inbounds [4 x i64], [4 x i64]* %key, i64 0, i64 0, !dbg !62
  store volatile i64 0, i64* %arrayidx, align 16, !dbg !63, !tbaa !64
  %arrayidx.1 = getelementptr inbounds [4 x i64], [4 x i64]* %key, i64 0, i64 1, !dbg !62
  store volatile i64 0, i64* %arrayidx.1, align 8, !dbg !63, !tbaa !64
  call void @llvm.lifetime.end.p0i8(i64 32, i8* nonnull %0) #6, !dbg !68
  ret void, !dbg !68
}

; Function Attrs: nounwind uwtable
define dso_local void @temporary() local_unnamed_addr #0 !dbg !69 {
entry:
  %key1 = alloca [32 x i8], align 1
  %tmp = alloca %struct.block, align 1
  %key1.sub = getelementptr inbounds [32 x i8], [32 x i8]* %key1, i64 0, i64 0
  call void @llvm.lifetime.start.p0i8(i64 32, i8* nonnull %key1.sub) #6, !dbg !70
  call void @derive(i8* noundef nonnull %key1.sub) #6, !dbg !71
  %0 = getelementptr inbounds %struct.block, %struct.block* %tmp, i64 0, i32 0, i64 0, !dbg !72
  call void @llvm.lifetime.start.p0i8(i64 32, i8* nonnull %0) #6, !dbg !72
  call void @next_block(%struct.block* nonnull sret(%struct.block) align 1 %tmp) #6, !dbg !72
  call void @llvm.memcpy.p0i8.p0i8.i64(i8* noundef nonnull align 1 dereferenceable(32) %key1.sub, i8* noundef nonnull align 1 dereferenceable(32) %0, i64 32, i1 false), !dbg !72, !tbaa.struct !73
  call void @llvm.lifetime.end.p0i8(i64 32, i8* nonnull %0) #6, !dbg !72
  call void @derive(i8* noundef nonnull %key1.sub) #6, !dbg !75
  call void @explicit_bzero(i8* noundef nonnull %key1.sub, i64 noundef 32) #6, !dbg !76
  call void @llvm.lifetime.end.p0i8(i64 32, i8* nonnull %key1.sub) #6, !dbg !77
  ret void, !dbg !77
}

declare !dbg !78 void @next_block(%struct.block* sret(%struct.block) align 1) local_unnamed_addr #2

; Function Attrs: nounwind uwtable
define dso_local void @spilled(<2 x i64>* nocapture noundef %out) local_unnamed_addr #0 !dbg !79 {
entry:
  %key = alloca [2 x <2 x i64>], align 16
  %0 = bitcast [2 x <2 x i64>]* %key to i8*, !dbg !80
  call void @llvm.lifetime.start.p0i8(i64 32, i8* nonnull %0) #6, !dbg !80
  %arraydecay = getelementptr inbounds [2 x <2 x i64>], [2 x <2 x i64>]* %key, i64 0, i64 0, !dbg !81
  call void @derive(i8* noundef nonnull %0) #6, !dbg !82
  %1 = load <2 x i64>, <2 x i64>* %arraydecay, align 16, !dbg !83, !tbaa !74
  %call = call i32 @ready() #6, !dbg !84
  %2 = load <2 x i64>, <2 x i64>* %out, align 16, !dbg !85, !tbaa !74
  %xor = xor <2 x i64> %2, %1, !dbg !85
  store <2 x i64> %xor, <2 x i64>* %out, align 16, !dbg !85, !tbaa !74
  call void @explicit_bzero(i8* noundef nonnull %0, i64 noundef 32) #6, !dbg !86
  call void @llvm.lifetime.end.p0i8(i64 32, i8* nonnull %0) #6, !dbg !87
  ret void, !dbg !87
}

attributes #0 = { nounwind uwtable "frame-pointer"="none" "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #1 = { argmemonly mustprogress nofree nosync nounwind willreturn }
attributes #2 = { "frame-pointer"="none" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #3 = { argmemonly mustprogress nofree nounwind willreturn }
attributes #4 = { inaccessiblememonly mustprogress nofree nounwind willreturn "frame-pointer"="none" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #5 = { inaccessiblemem_or_argmemonly mustprogress nounwind willreturn "frame-pointer"="none" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #6 = { nounwind }

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2, !3, !4, !5, !6, !7}
!llvm.ident = !{!8}

!0 = distinct !DICompileUnit(language: DW_LANG_C99, file: !1, producer: "", isOptimized: true, runtimeVersion: 0, emissionKind: LineTablesOnly, splitDebugInlining: false, nameTableKind: None)
!1 = !DIFile(filename: "faults.c", directory: "/", checksumkind: CSK_MD5, checksum: "68e1a611863dc8516c656f199a989743")
!2 = !{i32 7, !"Dwarf Version", i32 5}
!3 = !{i32 2, !"Debug Info Version", i32 3}
!4 = !{i32 1, !"wchar_size", i32 4}
!5 = !{i32 7, !"PIC Level", i32 2}
!6 = !{i32 7, !"PIE Level", i32 2}
!7 = !{i32 7, !"uwtable", i32 1}
!8 = !{!""}
!9 = distinct !DISubprogram(name: "clean", scope: !1, file: !1, line: 6, type: !10, scopeLine: 6, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0, retainedNodes: !11)
!10 = !DISubroutineType(types: !11)
!11 = !{}
!12 = !DILocation(line: 6, column: 20, scope: !9)
!13 = !DILocation(line: 6, column: 50, scope: !9)
!14 = !DILocation(line: 6, column: 63, scope: !9)
!15 = !DILocation(line: 6, column: 83, scope: !9)
!16 = !DILocation(line: 6, column: 108, scope: !9)
!17 = !DISubprogram(name: "derive", scope: !1, file: !1, line: 3, type: !10, flags: DIFlagPrototyped, spFlags: DISPFlagOptimized, retainedNodes: !11)
!18 = !DISubprogram(name: "explicit_bzero", scope: !1, file: !1, line: 2, type: !10, flags: DIFlagPrototyped, spFlags: DISPFlagOptimized, retainedNodes: !11)
!19 = distinct !DISubprogram(name: "missing", scope: !1, file: !1, line: 8, type: !10, scopeLine: 8, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0, retainedNodes: !11)
!20 = !DILocation(line: 8, column: 22, scope: !19)
!21 = !DILocation(line: 8, column: 36, scope: !19)
!22 = !DILocation(line: 8, column: 49, scope: !19)
!23 = distinct !DISubprogram(name: "copied", scope: !1, file: !1, line: 10, type: !10, scopeLine: 10, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0, retainedNodes: !11)
!24 = !DILocation(line: 10, column: 33, scope: !23)
!25 = !DILocation(line: 10, column: 45, scope: !23)
!26 = !DILocation(line: 10, column: 76, scope: !23)
!27 = !DILocation(line: 10, column: 87, scope: !23)
!28 = distinct !DISubprogram(name: "partial", scope: !1, file: !1, line: 12, type: !10, scopeLine: 12, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0, retainedNodes: !11)
!29 = !DILocation(line: 12, column: 22, scope: !28)
!30 = !DILocation(line: 12, column: 36, scope: !28)
!31 = !DILocation(line: 12, column: 49, scope: !28)
!32 = !DILocation(line: 12, column: 74, scope: !28)
!33 = distinct !DISubprogram(name: "removed", scope: !1, file: !1, line: 14, type: !10, scopeLine: 14, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0, retainedNodes: !11)
!34 = !DILocation(line: 14, column: 22, scope: !33)
!35 = !DILocation(line: 14, column: 34, scope: !33)
!36 = !DILocation(line: 14, column: 73, scope: !33)
!37 = distinct !DISubprogram(name: "error_path", scope: !1, file: !1, line: 16, type: !10, scopeLine: 16, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0, retainedNodes: !11)
!38 = !DILocation(line: 17, column: 5, scope: !37)
!39 = !DILocation(line: 18, column: 5, scope: !37)
!40 = !DILocation(line: 19, column: 10, scope: !37)
!41 = !DILocation(line: 19, column: 9, scope: !37)
!42 = !DILocation(line: 21, column: 5, scope: !37)
!43 = !DILocation(line: 22, column: 5, scope: !37)
!44 = !DILocation(line: 0, scope: !37)
!45 = !DILocation(line: 23, column: 1, scope: !37)
!46 = !DISubprogram(name: "ready", scope: !1, file: !1, line: 4, type: !10, flags: DIFlagPrototyped, spFlags: DISPFlagOptimized, retainedNodes: !11)
!47 = distinct !DISubprogram(name: "one_branch", scope: !1, file: !1, line: 25, type: !10, scopeLine: 25, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0, retainedNodes: !11)
!48 = !DILocation(line: 25, column: 26, scope: !47)
!49 = !DILocation(line: 25, column: 40, scope: !47)
!50 = !DILocation(line: 25, column: 57, scope: !47)
!51 = !DILocation(line: 25, column: 60, scope: !47)
!52 = !DILocation(line: 25, column: 85, scope: !47)
!53 = distinct !DISubprogram(name: "unlocked", scope: !1, file: !1, line: 27, type: !10, scopeLine: 27, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0, retainedNodes: !11)
!54 = !DILocation(line: 27, column: 35, scope: !53)
!55 = !DILocation(line: 27, column: 47, scope: !53)
!56 = !DILocation(line: 27, column: 60, scope: !53)
!57 = !DILocation(line: 27, column: 85, scope: !53)
!58 = !DILocation(line: 27, column: 96, scope: !53)
!59 = distinct !DISubprogram(name: "short_loop", scope: !1, file: !1, line: 29, type: !10, scopeLine: 29, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0, retainedNodes: !11)
!60 = !DILocation(line: 30, column: 5, scope: !59)
!61 = !DILocation(line: 31, column: 5, scope: !59)
!62 = !DILocation(line: 33, column: 9, scope: !59)
!63 = !DILocation(line: 33, column: 16, scope: !59)
!64 = !{!65, !65, i64 0}
!65 = !{!"long", !66, i64 0}
!66 = !{!"omnipotent char", !67, i64 0}
!67 = !{!"Simple C/C++ TBAA"}
!68 = !DILocation(line: 34, column: 1, scope: !59)
!69 = distinct !DISubprogram(name: "temporary", scope: !1, file: !1, line: 38, type: !10, scopeLine: 38, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0, retainedNodes: !11)
!70 = !DILocation(line: 39, column: 5, scope: !69)
!71 = !DILocation(line: 40, column: 5, scope: !69)
!72 = !DILocation(line: 41, column: 11, scope: !69)
!73 = !{i64 0, i64 32, !74}
!74 = !{!66, !66, i64 0}
!75 = !DILocation(line: 42, column: 5, scope: !69)
!76 = !DILocation(line: 43, column: 5, scope: !69)
!77 = !DILocation(line: 44, column: 1, scope: !69)
!78 = !DISubprogram(name: "next_block", scope: !1, file: !1, line: 36, type: !10, flags: DIFlagPrototyped, spFlags: DISPFlagOptimized, retainedNodes: !11)
!79 = distinct !DISubprogram(name: "spilled", scope: !1, file: !1, line: 48, type: !10, scopeLine: 48, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0, retainedNodes: !11)
!80 = !DILocation(line: 49, column: 5, scope: !79)
!81 = !DILocation(line: 50, column: 12, scope: !79)
!82 = !DILocation(line: 50, column: 5, scope: !79)
!83 = !DILocation(line: 51, column: 18, scope: !79)
!84 = !DILocation(line: 52, column: 5, scope: !79)
!85 = !DILocation(line: 53, column: 10, scope: !79)
!86 = !DILocation(line: 54, column: 5, scope: !79)
!87 = !DILocation(line: 55, column: 1, scope: !79)
