# Finds MPI_LIBRARY, and puts the launcher beside the programs, where Pupil looks for it.

find_library(MPI_LIBRARY NAMES msmpi mpi REQUIRED)
if(WIN32)
    set(names mpiexec smpd) # Microsoft MPI
else()
    set(names mpiexec.hydra hydra_pmi_proxy) # MPICH
endif()

file(MAKE_DIRECTORY "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
foreach(name IN LISTS names)
    find_program(PUPIL_PROGRAM_${name} ${name} REQUIRED)
    set(link "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/${name}${CMAKE_EXECUTABLE_SUFFIX}")
    file(CREATE_LINK "${PUPIL_PROGRAM_${name}}" "${link}" SYMBOLIC COPY_ON_ERROR)
    list(APPEND PUPIL_LAUNCHERS "${link}")
endforeach()
