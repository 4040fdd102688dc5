# One target for each folder. A folder may use only those before it in this file.

set(core_headers <QtCore> <algorithm> <any> <chrono> <cmath> <deque> <future> <ranges> <span> <variant>
    <opencv2/core.hpp>)
pupil_header_set(core HEADERS ${core_headers} LINK Qt6::Core opencv_core)
pupil_header_set(torch HEADERS ${core_headers} <torch/nn/module.h> LINK Qt6::Core opencv_core torch)

# pupil_layer(FOLDER [TORCH] [EXCEPT regex] [SOURCES more...] [PUBLIC ...] [PRIVATE ...])
function(pupil_layer folder)
    cmake_parse_arguments(arg "TORCH" "EXCEPT" "SOURCES;PUBLIC;PRIVATE" ${ARGN})
    pupil_sources(sources ${folder} "_module\\.cpp$" ${arg_EXCEPT})
    set(header_set core)
    if(arg_TORCH)
        set(header_set torch)
        list(APPEND arg_PRIVATE torch)
    endif()
    pupil_library(${folder} HEADER_SET ${header_set} SOURCES ${sources} ${arg_SOURCES}
        PUBLIC ${layer_above} ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
    set(layer_above pupil_${folder} PARENT_SCOPE)
endfunction()

pupil_library(platform SOURCES platform/system_${PUPIL_SYSTEM}.cpp PUBLIC Qt6::Core PRIVATE ${CMAKE_DL_LIBS})
pupil_layer(base PUBLIC pupil_platform opencv_core PRIVATE libcsv LibArchive::LibArchive)

qt_wrap_cpp(job_moc jobs/job_queue.h jobs/job_runner.h)
set_property(SOURCE ${job_moc} PROPERTY SKIP_UNITY_BUILD_INCLUSION ON) # Batches are linted, and generated code is not.
pupil_layer(jobs SOURCES ${job_moc})
pupil_layer(sql PUBLIC Qt6::Sql)
pupil_layer(distributed EXCEPT mpi_process_group)
pupil_layer(vectors)
pupil_layer(imaging PUBLIC opencv_imgproc
    PRIVATE opencv_imgcodecs JPEG::JPEG PNG::PNG TIFF::TIFF heif openjp2 "${LCMS2_LIBRARY}")
pupil_layer(annotations PRIVATE yaml-cpp::yaml-cpp)
pupil_layer(dataset PRIVATE "${XXHASH_LIBRARY}")
pupil_layer(tabular PRIVATE "${FREEXL_LIBRARY}")
pupil_layer(labels)
pupil_layer(project)
pupil_layer(metrics)
pupil_layer(hub PRIVATE Qt6::Network)

include(Kernels)

if(PUPIL_PJRT_DIR)
    pupil_layer(device TORCH EXCEPT pjrt_none PRIVATE pupil_kernels)
    target_include_directories(pupil_device SYSTEM PRIVATE "${PUPIL_PJRT_DIR}/include")
else()
    pupil_layer(device TORCH EXCEPT "pjrt\\.cpp" PRIVATE pupil_kernels)
endif()

# Apart, because ONNX's compile definitions do not go with the precompiled header.
pupil_library(onnx SOURCES nn/onnx/onnx_file.cpp PRIVATE Qt6::Core ONNX::onnx protobuf::libprotobuf)
pupil_layer(nn TORCH EXCEPT "^nn/(kernels|onnx)/" PRIVATE pupil_kernels pupil_onnx "${XXHASH_LIBRARY}")
pupil_layer(training)
pupil_layer(task TORCH)
pupil_layer(runs TORCH)
pupil_layer(output PRIVATE ZLIB::ZLIB)

pupil_layer(report PRIVATE pantor::inja)
file(GLOB templates CONFIGURE_DEPENDS ../resources/templates/*)
qt_add_resources(pupil_report templates BASE ../resources FILES ${templates})

pupil_layer(vision TORCH PRIVATE opencv_dnn)
pupil_layer(embeddings)
pupil_layer(search TORCH)
pupil_layer(selftest TORCH)
pupil_layer(quality)
pupil_layer(live)
pupil_layer(storage)
pupil_layer(tasks TORCH)
pupil_layer(api TORCH EXCEPT "^api/(engine|example/)")
add_subdirectory(api)

# Loaded only when they are needed.
if(PUPIL_MPI)
    pupil_module(pupil-mpi HEADER_SET core SOURCES distributed/mpi_process_group.cpp LINK pupil_base "${MPI_LIBRARY}")
    target_include_directories(pupil-mpi SYSTEM PRIVATE "${MPI_INCLUDE_DIR}")
endif()
pupil_module(pupil-dicom HEADER_SET core SOURCES imaging/dicom_module.cpp LINK ${DCMTK_LIBRARIES})
pupil_module(pupil-slides HEADER_SET core SOURCES imaging/slide_module.cpp LINK "${OPENSLIDE_LIBRARY}")
pupil_module(pupil-video HEADER_SET core SOURCES live/video_module.cpp LINK opencv_imgproc opencv_videoio)
