#include "app/cli/command.h"
#include "app/cli/data_flags.h"
#include "core/labels/label_export.h"

namespace pupil::cli {

Action exportLabelsCommand(CLI::App& app) {
    struct Flags {
        QString labelFile;
        QString folders;
    };
    const auto dataFlags = addDataFlags(app);
    const auto flags = std::make_shared<Flags>();
    CLI::App* outputs = app.add_option_group("Outputs")->require_option(1, 2);
    addText(*outputs, "--csv", flags->labelFile, "Write the labels and the split to this file");
    addText(*outputs, "--folders", flags->folders,
            "Copy the images into one folder per class, in this new folder");

    return [dataFlags, flags](Console& console) -> Summary {
        DataSource source = console.open(*dataFlags);
        const Dataset& dataset = source.images();
        const int rows =
            flags->labelFile.isEmpty() ? 0 : exportLabelFile(dataset, flags->labelFile, console.job());
        const int copies =
            flags->folders.isEmpty() ? 0 : exportFolders(dataset, flags->folders, console.job());
        return {.json = {{"rows", rows}, {"copies", copies}},
                .lines = {fill(tr("Rows written: %1. Images copied: %2."), rows, copies)}};
    };
}

} // namespace pupil::cli
