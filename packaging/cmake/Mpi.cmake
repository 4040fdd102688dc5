# Sets PUPIL_MPI if there is an MPI, and puts its launcher beside the programs, where Pupil looks for it.

if(WIN32)
    set(names mpiexec smpd) # Microsoft MPI
else()
    set(names mpiexec.hydra hydra_pmi_proxy) # MPICH
endif()
find_library(MPI_LIBRARY NAMES msmpi mpi)
find_path(MPI_INCLUDE_DIR mpi.h)
set(parts MPI_LIBRARY MPI_INCLUDE_DIR)
foreach(name IN LISTS names)
    find_program(PUPIL_PROGRAM_${name} ${name})
    list(APPEND parts PUPIL_PROGRAM_${name})
endforeach()
foreach(part IN LISTS parts)
    if(NOT ${part})
        message(STATUS "${part} was not found, so this build trains with one worker only.")
        return()
    endif()
endforeach()

set(PUPIL_MPI ON)
file(MAKE_DIRECTORY "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
foreach(name IN LISTS names)
    set(link "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/${name}${CMAKE_EXECUTABLE_SUFFIX}")
    file(CREATE_LINK "${PUPIL_PROGRAM_${name}}" "${link}" SYMBOLIC COPY_ON_ERROR)
    list(APPEND PUPIL_LAUNCHERS "${link}")
endforeach()
