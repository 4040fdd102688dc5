# For the libraries that conda-forge lacks.

set(PUPIL_DOWNLOAD_DIR "${PROJECT_BINARY_DIR}/downloads" CACHE PATH "Where fetched source is kept")

macro(find_checked_archive)
    file(GLOB candidates "${PUPIL_DOWNLOAD_DIR}/*.tar.gz")
    foreach(candidate IN LISTS candidates)
        file(SHA256 "${candidate}" hash)
        if(hash IN_LIST known_hashes)
            set(${result} "${candidate}" PARENT_SCOPE)
            list(GET known_hashes 0 authors_hash)
            if(NOT hash STREQUAL authors_hash)
                set(url "The source package ${package} of Debian 12")
            endif()
            set_property(GLOBAL APPEND_STRING PROPERTY PUPIL_COMPILED_IN "${package}\n  ${url}\n  sha256: ${hash}\n")
            return()
        endif()
    endforeach()
endmacro()

# pupil_fetch_source(RESULT DEBIAN_PACKAGE URL SHA256...): the path of an archive with one of the hashes, from
# its author, whose hash comes first, or else from Debian.
function(pupil_fetch_source result package url)
    set(known_hashes ${ARGN})
    find_checked_archive()
    file(DOWNLOAD "${url}" "${PUPIL_DOWNLOAD_DIR}/${package}-source.tar.gz" TIMEOUT 60 STATUS ignored)
    find_checked_archive()
    if(EXISTS /etc/debian_version)
        execute_process(COMMAND bash "${PROJECT_SOURCE_DIR}/packaging/debian-source.sh"
            ${package} bookworm "${PUPIL_DOWNLOAD_DIR}")
        find_checked_archive()
    endif()
    message(FATAL_ERROR "${package} could not be fetched. Put ${url} in ${PUPIL_DOWNLOAD_DIR}.")
endfunction()
