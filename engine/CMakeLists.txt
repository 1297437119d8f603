# The agent and the worker also build alone, with no Qt:
#   cmake -S engine -B build-engine -DCMAKE_PREFIX_PATH=/path/to/libtorch
cmake_minimum_required(VERSION 3.25)
project(PitwallEngine LANGUAGES CXX)

if(PROJECT_IS_TOP_LEVEL)
  include(../cmake/Conventions.cmake)
  if(EXISTS "${PITWALL_ROOT}/third_party/nlohmann")  # The source bundle carries it.
    add_library(nlohmann_json::nlohmann_json INTERFACE IMPORTED)
    target_include_directories(nlohmann_json::nlohmann_json INTERFACE "${PITWALL_ROOT}/third_party")
  else()
    find_package(nlohmann_json REQUIRED)
  endif()
  include(../core/node.cmake)
else()
  add_subdirectory(launch)
endif()

add_subdirectory(agent)

option(PITWALL_AGENT_ONLY "Leave out the worker, and so need no LibTorch" OFF)
if(PROJECT_IS_TOP_LEVEL AND PITWALL_AGENT_ONLY)
  return()
endif()
enable_language(C)

# A CUDA LibTorch enables nvcc, which would take the first g++ on the PATH, and bring its libstdc++ into the link.
if(NOT DEFINED CMAKE_CUDA_HOST_COMPILER AND NOT DEFINED ENV{CUDAHOSTCXX})
  set(CMAKE_CUDA_HOST_COMPILER "${CMAKE_CXX_COMPILER}")
endif()
find_package(Torch REQUIRED)
# The source bundle carries libjpeg-turbo and libFLAC. Where it has none for this architecture, the system's is used.
set(bundled_codecs "${PITWALL_ROOT}/third_party/codecs")
if(EXISTS "${bundled_codecs}/${CMAKE_SYSTEM_PROCESSOR}/libjpeg.so.8")
  set(JPEG_INCLUDE_DIR "${bundled_codecs}/include")
  set(JPEG_LIBRARY "${bundled_codecs}/${CMAKE_SYSTEM_PROCESSOR}/libjpeg.so.8")
endif()
if(EXISTS "${bundled_codecs}/${CMAKE_SYSTEM_PROCESSOR}/libFLAC.so.14")
  set(FLAC_INCLUDE_DIR "${bundled_codecs}/include")
  set(FLAC_LIBRARY "${bundled_codecs}/${CMAKE_SYSTEM_PROCESSOR}/libFLAC.so.14")
endif()
find_package(JPEG REQUIRED)
find_path(FLAC_INCLUDE_DIR FLAC/stream_decoder.h)
find_library(FLAC_LIBRARY FLAC)
find_package(Threads REQUIRED)
include(worker/kernels/cuda/kernels.cmake)
set(worker_sources
  runtime/cpu_binding.cpp runtime/cuda_graph.cpp runtime/device.cpp runtime/failures.cpp runtime/gpu_properties.cpp
  runtime/memory.cpp runtime/parallel_for.cpp runtime/parameters.cpp runtime/placement.cpp runtime/settings.cpp
  kernels/arguments.cpp kernels/attention.cpp kernels/batch_norm_cpu.cpp kernels/channel_norm.cpp kernels/conv_relu.cpp
  kernels/layerwise_optimizers.cpp kernels/residual_norm.cpp kernels/screening.cpp kernels/selector.cpp
  kernels/trial.cpp kernels/winograd_cpu.cpp
  data/checkpoints.cpp data/dataset.cpp data/jpeg.cpp data/loader.cpp data/npy.cpp data/pixels.cpp data/tensor_file.cpp
  parallel/device_mesh.cpp parallel/process_group.cpp parallel/rendezvous.cpp parallel/replicated_strategy.cpp
  workloads/evaluation.cpp workloads/registry.cpp workloads/workload.cpp
  workloads/common/average_precision.cpp workloads/common/boxes.cpp workloads/common/coco_annotations.cpp
  workloads/common/conv_norm.cpp workloads/common/detection_dataset.cpp workloads/common/detector.cpp
  workloads/common/resnet.cpp
  workloads/resnet50/fashion_mnist.cpp workloads/resnet50/image_folder.cpp workloads/resnet50/images.cpp
  workloads/resnet50/workload.cpp
  workloads/bert/corpus.cpp workloads/bert/masked_text.cpp workloads/bert/model.cpp workloads/bert/workload.cpp
  workloads/dlrm/auc.cpp workloads/dlrm/clicks.cpp workloads/dlrm/model.cpp workloads/dlrm/sharded_tables.cpp
  workloads/dlrm/workload.cpp
  workloads/unet3d/dice.cpp workloads/unet3d/model.cpp workloads/unet3d/volumes.cpp workloads/unet3d/workload.cpp
  workloads/ssd/model.cpp workloads/ssd/workload.cpp
  workloads/rnnt/edit_distance.cpp workloads/rnnt/flac.cpp workloads/rnnt/log_mel.cpp workloads/rnnt/model.cpp
  workloads/rnnt/speech.cpp workloads/rnnt/transducer_loss.cpp workloads/rnnt/word_pieces.cpp
  workloads/rnnt/workload.cpp
  workloads/maskrcnn/feature_pyramid.cpp workloads/maskrcnn/region_proposal_network.cpp workloads/maskrcnn/roi_align.cpp
  workloads/maskrcnn/roi_heads.cpp workloads/maskrcnn/sampling.cpp workloads/maskrcnn/workload.cpp
  workloads/minigo/board.cpp workloads/minigo/games.cpp workloads/minigo/model.cpp workloads/minigo/search.cpp
  workloads/minigo/workload.cpp
  training/batch_search.cpp training/optimizer.cpp training/runs.cpp training/schedule.cpp training/session.cpp
  training/trainer.cpp training/warm_up.cpp training/rank_times_log.cpp
  inference/inference_run.cpp inference/load_test.cpp inference/model_server.cpp inference/replica.cpp
  inference/user_model.cpp inference/user_model_workload.cpp
  bandwidth/bandwidth_run.cpp
  diagnostics.cpp)
list(TRANSFORM worker_sources PREPEND worker/)
pitwall_library(pitwall_worker
  SOURCES ${worker_sources}
  PUBLIC pitwall_run pitwall_cuda_kernels ${TORCH_LIBRARIES}
  PRIVATE JPEG::JPEG Threads::Threads ${CMAKE_DL_LIBS})
if(FLAC_INCLUDE_DIR AND FLAC_LIBRARY)
  target_compile_definitions(pitwall_worker PRIVATE PITWALL_FLAC)
  target_include_directories(pitwall_worker SYSTEM PRIVATE "${FLAC_INCLUDE_DIR}")
  target_link_libraries(pitwall_worker PRIVATE "${FLAC_LIBRARY}")
else()
  message(WARNING "libFLAC was not found, so the worker will not read LibriSpeech.")
endif()
set(PITWALL_WORKER_BATCH 22 CACHE STRING "The worker's sources that compile as one; fewer suit many cores")
set_target_properties(pitwall_worker PROPERTIES UNITY_BUILD_BATCH_SIZE ${PITWALL_WORKER_BATCH})
target_compile_options(pitwall_worker PRIVATE -fopenmp-simd)

# ./dev fetches MLCommons' LoadGen, and the source bundle carries it.
find_path(PITWALL_LOADGEN loadgen.h HINTS "${PITWALL_ROOT}/third_party/loadgen" DOC "LoadGen's source distribution")
if(PITWALL_LOADGEN)
  file(GLOB loadgen_sources "${PITWALL_LOADGEN}/*.cc" "${PITWALL_LOADGEN}/generated/*.cc")
  add_library(loadgen STATIC ${loadgen_sources})
  set_target_properties(loadgen PROPERTIES CXX_STANDARD 14 UNITY_BUILD OFF COMPILE_WARNING_AS_ERROR OFF)
  target_compile_options(loadgen PRIVATE -w)
  target_include_directories(loadgen SYSTEM PUBLIC "${PITWALL_LOADGEN}")
  target_compile_definitions(loadgen INTERFACE PITWALL_LOADGEN)
  target_link_libraries(pitwall_worker PRIVATE loadgen)
else()
  message(WARNING "PITWALL_LOADGEN names no LoadGen sources, so the worker will not run inference.")
endif()
target_compile_definitions(pitwall_worker PRIVATE USE_C10D_GLOO)
find_path(GLOO_INCLUDE gloo/rendezvous/store.h HINTS ${TORCH_INCLUDE_DIRS})
if(NOT GLOO_INCLUDE)
  set(GLOO_INCLUDE worker/parallel/gloo_declarations)
endif()
target_include_directories(pitwall_worker SYSTEM PRIVATE "${GLOO_INCLUDE}")
if(TARGET torch_cuda)
  target_compile_definitions(pitwall_worker PRIVATE PITWALL_CUDA)
  # A PyTorch wheel has NCCL in a package beside it.
  find_path(NCCL_INCLUDE nccl.h HINTS "${TORCH_INSTALL_PREFIX}/../nvidia/nccl/include")
  if(NCCL_INCLUDE)
    target_compile_definitions(pitwall_worker PRIVATE USE_C10D_NCCL)
    target_include_directories(pitwall_worker SYSTEM PRIVATE "${NCCL_INCLUDE}")
  endif()
endif()
add_executable(pitwall-worker worker/main.cpp)
target_link_libraries(pitwall-worker PRIVATE pitwall_worker)
target_compile_definitions(pitwall-worker PRIVATE
  $<$<TARGET_EXISTS:torch_cuda>:PITWALL_CUDA_VERSION="${CMAKE_CUDA_COMPILER_VERSION}">)
# In a bundle its libraries lie there, and come before any that the node has.
# conda's PyTorch holds only links to its libraries, and what those need lies beside the real ones.
file(REAL_PATH "${TORCH_LIBRARY}" torch_folder)
cmake_path(GET torch_folder PARENT_PATH torch_folder)
set_target_properties(pitwall-worker PROPERTIES INSTALL_RPATH "$ORIGIN/lib;${torch_folder}" BUILD_WITH_INSTALL_RPATH ON)
target_link_options(pitwall-worker PRIVATE "LINKER:--disable-new-dtags,-rpath-link,${torch_folder}")
# The PyTorch 2.11 wheel exports its own std::filesystem::remove_all, which crashes. So libstdc++ is searched first.
target_link_options(pitwall-worker PRIVATE "LINKER:--push-state,--no-as-needed,-lstdc++,--pop-state")
if(TARGET caffe2::mkl)  # It names folders of a Windows installation, which would be searched too.
  set_target_properties(caffe2::mkl PROPERTIES INTERFACE_LINK_DIRECTORIES "")
endif()
