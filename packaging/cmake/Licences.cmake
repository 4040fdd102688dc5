# At install time: checks the licences of the conda packages that own the `shipped` files, and writes their texts,
# a list of them and where their sources are.

include("${CMAKE_CURRENT_LIST_DIR}/LicenceRules.cmake")
set(licences "${prefix}/${doc_dir}/licences")
set(unowned ${shipped})
list(REMOVE_DUPLICATES unowned)
set(also_named cli11 inja nlohmann_json freetype) # The first three are compiled in.
set(without_text libfreetype6 libsqlite) # The one's text is in `freetype`, and the other is in the public domain.
set(index "Pupil is under the GPL, version 3 or later. It comes with these libraries, whose licences lie in the
folders of their names. SOURCES.txt says where the source of each is.

QCustomPlot 2.1.0: GPL-3.0-or-later, as in Pupil's LICENSE; https://www.qcustomplot.com
libcsv 3.0.3: LGPL-2.1-or-later; https://sourceforge.net/projects/libcsv
")
execute_process(COMMAND git describe --always --abbrev=40 --dirty WORKING_DIRECTORY "${source_dir}"
    OUTPUT_VARIABLE commit OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
set(sources "Whoever hands out this package must offer its source too: Pupil's, and that of the libraries below. The
scripts and patches that each was built with lie in the folder \"recipe\" beside its licence.

Pupil
  commit ${commit}
${compiled_in}")
file(INSTALL "${libcsv}/COPYING.LESSER" DESTINATION "${licences}/libcsv" MESSAGE_NEVER)

file(GLOB records "${environment}/conda-meta/*.json")
foreach(record IN LISTS records)
    file(READ "${record}" json)
    string(JSON files GET "${json}" files)
    set(owned)
    foreach(file IN LISTS unowned)
        file(RELATIVE_PATH path "${environment}" "${file}")
        string(FIND "${files}" "\"${path}\"" position)
        if(position GREATER_EQUAL 0)
            list(APPEND owned "${file}")
        endif()
    endforeach()
    string(REGEX REPLACE "^.*/(.*)-[^-]*-[^-]*$" "\\1" name "${record}")
    if(NOT owned AND NOT name IN_LIST also_named)
        continue()
    endif()
    list(REMOVE_ITEM unowned ${owned} "")
    string(JSON version GET "${json}" version)
    string(JSON licence GET "${json}" license)
    string(JSON build GET "${json}" build)
    correct_licence(licence ${name})
    licence_is_allowed(is_allowed "${licence}")
    if(NOT is_allowed)
        message(FATAL_ERROR "${name} is under ${licence}, which is not in packaging/allowed-licences.txt, so no package "
            "may hold it. Pupil loads ${owned}.")
    endif()
    string(JSON unpacked GET "${json}" extracted_package_dir)
    if(NOT EXISTS "${unpacked}/info")
        message(FATAL_ERROR "The licence of ${name} went with conda's cache. Delete ${environment} and build again.")
    endif()
    file(GLOB texts "${unpacked}/info/licenses/*" "${unpacked}/share/licenses/*")
    file(INSTALL ${texts} DESTINATION "${licences}/${name}" MESSAGE_NEVER)
    if(NOT texts AND NOT name IN_LIST without_text)
        message(FATAL_ERROR "${name} (${licence}) comes with no licence text.")
    endif()
    string(APPEND index "${name} ${version}: ${licence}\n")

    file(GLOB recipes "${unpacked}/info/recipe/meta.yaml" "${unpacked}/info/recipe/rendered_recipe.yaml")
    list(GET recipes 0 recipe)
    file(READ "${recipe}" recipe)
    sources_in(lines "${recipe}")
    if(NOT lines)
        message(FATAL_ERROR "The recipe of ${name} names no source.")
    endif()
    list(JOIN lines "\n  " lines)
    string(APPEND sources "${name} ${version} (${build})\n  ${lines}\n")
    file(INSTALL "${unpacked}/info/recipe" DESTINATION "${licences}/${name}" MESSAGE_NEVER)
endforeach()
if(unowned)
    message(FATAL_ERROR "No package owns these, so their licence is not known: ${unowned}")
endif()
file(WRITE "$ENV{DESTDIR}${licences}/README.txt" "${index}")
file(WRITE "$ENV{DESTDIR}${licences}/SOURCES.txt" "${sources}")
