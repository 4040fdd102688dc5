# One target per folder. Each links only what it needs, and only targets above it in this file.

set(core_headers <QCoreApplication> <QDir> <QJsonObject> <QRegularExpression> <QThread>
    <algorithm> <chrono> <cmath> <future>)
pupil_header_set(core HEADERS ${core_headers} LINK Qt6::Core)
pupil_header_set(torch HEADERS ${core_headers} <torch/nn/module.h> LINK Qt6::Core torch)

pupil_library(platform SOURCES platform/pages_${PUPIL_SYSTEM}.cpp platform/system_${PUPIL_SYSTEM}.cpp
    PUBLIC Qt6::Core PRIVATE ${CMAKE_DL_LIBS})

pupil_library(base HEADER_SET core
    SOURCES base/csv.cpp base/error.cpp base/file_lock.cpp base/file_names.cpp base/files.cpp base/numbers.cpp
        base/sorted_copy.cpp base/text.cpp
    PUBLIC Qt6::Core PRIVATE libcsv)

pupil_library(sql HEADER_SET core
    SOURCES sql/database.cpp
    PUBLIC pupil_base Qt6::Sql)

qt_wrap_cpp(job_moc jobs/job_queue.h jobs/job_runner.h)
set_property(SOURCE ${job_moc} PROPERTY SKIP_UNITY_BUILD_INCLUSION ON) # Batches are linted, and generated code is not.
pupil_library(jobs HEADER_SET core
    SOURCES jobs/child.cpp jobs/job.cpp jobs/job_queue.cpp jobs/job_runner.cpp ${job_moc}
    PUBLIC pupil_base pupil_platform)

pupil_library(team HEADER_SET core
    SOURCES team/launch.cpp team/packing.cpp team/sharing.cpp
    PUBLIC pupil_jobs opencv_core)
pupil_module(pupil-mpi HEADER_SET core SOURCES team/mpi_team.cpp LINK pupil_base "${MPI_LIBRARY}")

pupil_library(vectors HEADER_SET core
    SOURCES vectors/clusters.cpp vectors/familiarity.cpp vectors/layout.cpp vectors/neighbours.cpp
    PUBLIC pupil_jobs opencv_core)

pupil_library(imaging HEADER_SET core
    SOURCES imaging/codec_heif.cpp imaging/codec_jpeg.cpp imaging/codec_opencv.cpp imaging/codec_tiff.cpp
        imaging/colour_profile.cpp imaging/stack_part.cpp imaging/transparency.cpp
        imaging/codecs.cpp imaging/decode.cpp imaging/exposure.cpp imaging/format.cpp imaging/framing.cpp
        imaging/channels.cpp imaging/pipeline.cpp imaging/planes.cpp imaging/tiff_file.cpp
        imaging/presized_cache.cpp imaging/shrink.cpp imaging/sketch.cpp imaging/reading.cpp imaging/series.cpp
        imaging/codec_dicom.cpp imaging/codec_jpeg2000.cpp imaging/codec_slide.cpp imaging/foreign_formats.cpp
        imaging/jpeg2000.cpp imaging/recording.cpp imaging/tiff_ome.cpp imaging/tiff_page.cpp imaging/tiff_pages.cpp
        imaging/tiff_scale.cpp imaging/tiff_stacks.cpp
    PUBLIC pupil_base opencv_core opencv_imgproc
    PRIVATE pupil_jobs opencv_imgcodecs JPEG::JPEG TIFF::TIFF heif openjp2 "${LCMS2_LIBRARY}")
pupil_module(pupil-dicom HEADER_SET core SOURCES imaging/dicom_module.cpp LINK Qt6::Core ${DCMTK_LIBRARIES})
pupil_module(pupil-slides HEADER_SET core SOURCES imaging/slide_module.cpp
    LINK Qt6::Core opencv_core "${OPENSLIDE_LIBRARY}")

pupil_library(dataset HEADER_SET core
    SOURCES dataset/class_styles.cpp dataset/copies.cpp dataset/dataset.cpp dataset/dealer.cpp
        dataset/folds.cpp dataset/good_parts.cpp dataset/pixels.cpp dataset/shortcuts.cpp
        dataset/label_numbers.cpp dataset/label_rule.cpp dataset/proposal.cpp dataset/readiness.cpp
        dataset/sample.cpp dataset/scan.cpp dataset/split.cpp
        dataset/hold_out.cpp dataset/name_groups.cpp dataset/relations.cpp
        dataset/labelling.cpp dataset/spellings.cpp dataset/layouts/annotations.cpp dataset/layouts/layout.cpp
        dataset/layouts/mask_content.cpp dataset/layouts/masks.cpp dataset/layouts/pairing.cpp
        dataset/layouts/shapes.cpp
        dataset/stack_scan.cpp dataset/stacks.cpp
    PUBLIC pupil_imaging pupil_jobs
    PRIVATE pupil_vectors "${XXHASH_LIBRARY}")

pupil_library(tables HEADER_SET core
    SOURCES tables/cells.cpp tables/choices.cpp tables/columns.cpp tables/encoder.cpp tables/header_row.cpp
        tables/sheet.cpp tables/table_data.cpp tables/table_project.cpp tables/row_groups.cpp
        tables/totals.cpp tables/workbook.cpp tables/xlsx.cpp
    PUBLIC pupil_dataset opencv_core PRIVATE "${FREEXL_LIBRARY}" "${ZIP_LIBRARY}")

pupil_library(labels HEADER_SET core
    SOURCES labels/delimiter.cpp labels/file_roles.cpp labels/headings.cpp labels/label_columns.cpp
        labels/label_export.cpp labels/label_files.cpp labels/label_search.cpp labels/label_sheet.cpp
        labels/label_table.cpp labels/path_index.cpp labels/spaced_list.cpp labels/table_layout.cpp
        labels/table_merge.cpp labels/tool_exports.cpp
    PUBLIC pupil_dataset PRIVATE pupil_tables)

pupil_library(project HEADER_SET core
    SOURCES project/edits.cpp project/history.cpp project/intake.cpp project/location.cpp project/project.cpp
        project/reconcile.cpp project/staging.cpp project/store.cpp project/tables.cpp project/zip_archive.cpp
        project/found_labels.cpp project/settings.cpp
    PUBLIC pupil_labels PRIVATE pupil_imaging pupil_sql "${ZIP_LIBRARY}")

pupil_library(metrics HEADER_SET core
    SOURCES metrics/binomial.cpp metrics/chart.cpp metrics/evaluation.cpp metrics/policy.cpp
        metrics/ranking.cpp metrics/regression.cpp
        metrics/reliability.cpp metrics/scores.cpp metrics/standing.cpp metrics/measure.cpp
    PUBLIC pupil_jobs)

pupil_library(hub HEADER_SET core
    SOURCES hub/hub.cpp hub/remote_file.cpp hub/transfer.cpp
    PUBLIC pupil_jobs PRIVATE Qt6::Network)

if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64" AND NOT MSVC)
    find_package(OpenMP REQUIRED COMPONENTS CXX)
    pupil_library(kernels SOURCES kernels/dispatch_x86.cpp PRIVATE OpenMP::OpenMP_CXX)
    pupil_kernel_variant(8 -mavx2 -mfma)
    pupil_kernel_variant(16 -mavx512f -mfma)
else()
    pupil_library(kernels SOURCES kernels/dispatch_none.cpp)
endif()

pupil_library(device HEADER_SET torch
    SOURCES device/backend.cpp device/crashes.cpp device/device.cpp device/device_json.cpp device/doctor.cpp
        device/drivers.cpp device/fallback.cpp device/findings.cpp device/machine.cpp device/page_pool.cpp
    PUBLIC pupil_jobs PRIVATE pupil_kernels opencv_core torch)
if(PUPIL_PJRT_DIR)
    target_sources(pupil_device PRIVATE device/pjrt.cpp)
    target_include_directories(pupil_device SYSTEM PRIVATE "${PUPIL_PJRT_DIR}/include")
else()
    target_sources(pupil_device PRIVATE device/pjrt_none.cpp)
endif()

file(GLOB families CONFIGURE_DEPENDS models/families/*.cpp)
pupil_library(models HEADER_SET torch
    SOURCES models/dcgan.cpp models/hlo_writer.cpp models/layers.cpp models/more_layers.cpp models/network.cpp
        models/operators.cpp models/patches.cpp models/registry.cpp models/row_networks.cpp models/safetensors.cpp models/stablehlo.cpp
        models/weights.cpp models/xla_layer.cpp ${families}
    PUBLIC pupil_device pupil_hub PRIVATE pupil_kernels torch "${XXHASH_LIBRARY}")

pupil_library(training HEADER_SET core
    SOURCES training/callbacks.cpp training/config.cpp training/config_json.cpp training/events.cpp
        training/learner.cpp training/profile.cpp training/rate_finder.cpp training/recipe.cpp
        training/schedule.cpp
    PUBLIC pupil_imaging pupil_metrics pupil_models)

pupil_library(records HEADER_SET core
    SOURCES records/catalogue.cpp records/diagnosis.cpp records/run_folder.cpp records/run_lock.cpp
        records/run_log.cpp records/run_record.cpp records/snapshot.cpp records/run_index.cpp records/spare_runs.cpp
    PUBLIC pupil_dataset pupil_metrics pupil_training)

pupil_library(tasks HEADER_SET torch
    SOURCES tasks/adam.cpp tasks/gradient_exchange.cpp tasks/model_file.cpp tasks/network_task.cpp tasks/stepper.cpp
        tasks/generation/generator_task.cpp tasks/generation/painting.cpp tasks/generation/picture_generator.cpp
        tasks/images/classifier.cpp tasks/images/embedder.cpp tasks/images/file_pass.cpp tasks/images/held_out.cpp
        tasks/images/image_model.cpp tasks/images/image_plan.cpp tasks/images/image_task.cpp
        tasks/images/model_card.cpp tasks/images/outputs.cpp tasks/images/picture_set.cpp tasks/images/views.cpp
        tasks/tables/row_pass.cpp tasks/tables/table_card.cpp tasks/tables/table_model.cpp tasks/tables/table_task.cpp
        tasks/images/seen.cpp tasks/tables/table_snapshot.cpp
    PUBLIC pupil_records pupil_tables pupil_team pupil_vectors PRIVATE torch)

pupil_library(features HEADER_SET core
    SOURCES features/calibration.cpp features/discriminant.cpp features/embedding.cpp features/feature_cache.cpp
    PUBLIC pupil_tasks PRIVATE pupil_sql)

pupil_library(runs HEADER_SET torch
    SOURCES runs/apart.cpp runs/checkpoint.cpp runs/contrasts.cpp runs/estimate.cpp runs/here.cpp runs/kinds.cpp runs/normal_patches.cpp runs/pace.cpp
        runs/run.cpp runs/setup.cpp runs/solved_head.cpp runs/tile_head.cpp runs/train.cpp runs/worker.cpp
        runs/subjects/anomalies.cpp runs/subjects/generation.cpp runs/subjects/picture_run.cpp runs/subjects/pictures.cpp runs/subjects/tables.cpp
        runs/isolated.cpp runs/queued_run.cpp
    PUBLIC pupil_features pupil_records
    PRIVATE pupil_sql torch)

pupil_library(selftest HEADER_SET torch
    SOURCES selftest/self_test.cpp selftest/trials.cpp
    PUBLIC pupil_runs PRIVATE torch)

pupil_library(insight HEADER_SET core
    SOURCES insight/cross_validation.cpp insight/duplicates.cpp insight/groups.cpp
        insight/health.cpp insight/probe.cpp insight/query.cpp
        insight/recommendations.cpp insight/review.cpp insight/suggestions.cpp insight/table_review.cpp
        insight/wrong_labels.cpp
    PUBLIC pupil_project pupil_runs)

pupil_library(storage HEADER_SET core
    SOURCES storage/caches.cpp storage/public_datasets.cpp storage/tar_archive.cpp
    PUBLIC pupil_models pupil_project PRIVATE LibArchive::LibArchive)

# Apart, because ONNX's compile definitions do not go with the precompiled header.
pupil_library(onnx SOURCES export/onnx_file.cpp PRIVATE Qt6::Core ONNX::onnx protobuf::libprotobuf)
pupil_library(export HEADER_SET core
    SOURCES export/methods.cpp export/model_export.cpp export/reading_lines.cpp
        export/onnx_check.cpp export/predictions.cpp export/report.cpp
        export/samples.cpp export/snippets.cpp export/svg.cpp export/command_line.cpp
        export/output_kind.cpp export/overwrite.cpp export/redaction.cpp
    PUBLIC pupil_insight pupil_records PRIVATE pupil_onnx opencv_dnn)

pupil_module(pupil-video HEADER_SET core SOURCES live/video_module.cpp LINK Qt6::Core opencv_imgproc opencv_videoio)

pupil_library(live HEADER_SET core
    SOURCES live/folder_watch.cpp live/frame_judge.cpp live/recording.cpp live/verdict_log.cpp live/video.cpp
    PUBLIC pupil_export)

# What the window, the command line and the installed library link.
add_library(pupil_everything INTERFACE)
target_link_libraries(pupil_everything INTERFACE pupil_live pupil_storage)
