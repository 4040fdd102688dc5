# One target per folder. Each links only what it needs, and only targets above it in this file.

set(core_headers <QCoreApplication> <QDir> <QJsonObject> <QRegularExpression> <QThread>
    <algorithm> <chrono> <cmath> <future>)
pupil_header_set(core HEADERS ${core_headers} LINK Qt6::Core)
pupil_header_set(torch HEADERS ${core_headers} <torch/nn/module.h> LINK Qt6::Core torch)

pupil_library(base HEADER_SET core
    SOURCES base/error.cpp base/files.cpp base/text.cpp
    PUBLIC Qt6::Core)

qt_wrap_cpp(job_moc jobs/job_runner.h)
pupil_library(jobs HEADER_SET core
    SOURCES jobs/job.cpp jobs/job_runner.cpp ${job_moc}
    PUBLIC pupil_base)

pupil_library(imaging HEADER_SET core
    SOURCES imaging/codec_heif.cpp imaging/codec_jpeg.cpp imaging/codec_opencv.cpp imaging/codec_tiff.cpp
        imaging/codecs.cpp imaging/decode.cpp imaging/format.cpp imaging/pipeline.cpp imaging/shrink.cpp
    PUBLIC pupil_base opencv_core opencv_imgproc
    PRIVATE opencv_imgcodecs JPEG::JPEG TIFF::TIFF heif "${LCMS2_LIBRARY}")

pupil_library(dataset HEADER_SET core
    SOURCES dataset/dataset.cpp dataset/label_rule.cpp dataset/proposal.cpp dataset/readiness.cpp
        dataset/sample.cpp dataset/scan.cpp dataset/split.cpp
    PUBLIC pupil_jobs PRIVATE pupil_imaging)

pupil_library(metrics HEADER_SET core
    SOURCES metrics/evaluation.cpp
    PUBLIC Qt6::Core)

pupil_library(hub HEADER_SET core
    SOURCES hub/hub.cpp
    PUBLIC pupil_jobs PRIVATE Qt6::Network)

pupil_library(device HEADER_SET torch
    SOURCES device/device.cpp device/memory_posix.cpp
    PUBLIC pupil_base PRIVATE torch)

pupil_library(models HEADER_SET torch
    SOURCES models/layers.cpp models/network.cpp models/registry.cpp models/resnet.cpp models/safetensors.cpp
    PUBLIC pupil_hub PRIVATE torch)

pupil_library(training HEADER_SET core
    SOURCES training/callbacks.cpp training/config.cpp training/config_json.cpp training/events.cpp
        training/learner.cpp training/rate_finder.cpp training/recipe.cpp training/run_folder.cpp
        training/schedule.cpp
    PUBLIC pupil_imaging pupil_models)

pupil_library(tasks HEADER_SET torch
    SOURCES tasks/adam.cpp tasks/images/classifier.cpp tasks/images/image_model.cpp tasks/images/image_task.cpp
        tasks/images/model_card.cpp tasks/images/picture_set.cpp tasks/images/train.cpp
    PUBLIC pupil_dataset pupil_device pupil_metrics pupil_training PRIVATE torch)
