#include "app/cli/command.h"
#include "app/cli/data_flags.h"
#include "app/cli/flags.h"
#include "core/labels/label_export.h"

namespace pupil::cli {

Action exportLabelsCommand(CLI::App& app) {
    struct Flags {
        QString table;
        QString folders;
    };
    const auto dataFlags = addDataFlags(app);
    const auto flags = std::make_shared<Flags>();
    CLI::App* outputs = app.add_option_group("Outputs")->require_option(1, 2);
    addText(*outputs, "--csv", flags->table, "Write the labels and the split to this file");
    addText(*outputs, "--folders", flags->folders,
            "Copy the pictures into one folder per class, in this new folder");

    return [dataFlags, flags](Console& console) -> Report {
        Data data(*dataFlags, Data::Use::Read, console);
        const Dataset& dataset = data.load();
        const int rows = flags->table.isEmpty() ? 0 : exportTable(dataset, flags->table, console.job());
        const int copies =
            flags->folders.isEmpty() ? 0 : exportFolders(dataset, flags->folders, console.job());
        return {.json = {{"rows", rows}, {"copies", copies}},
                .lines = {fill(tr("Rows written: %1. Pictures copied: %2."), rows, copies)}};
    };
}

} // namespace pupil::cli
