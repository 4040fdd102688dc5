#include "app/cli/command.h"
#include "app/cli/data_flags.h"
#include "app/cli/flags.h"
#include "core/base/csv.h"
#include "core/base/files.h"
#include "core/vectors/matrix.h"

namespace pupil::cli {

Action embedCommand(CLI::App& app) {
    const auto out = std::make_shared<QString>();
    addText(app, "--out", *out,
            "A CSV file for each picture's path and embedding; without, only the cache is filled");
    return withEmbeddings(
        app, [out](const Dataset& dataset, const Features& features, Job& /*job*/) -> Report {
            QByteArray table;
            int count = 0;
            for (const Item& item : dataset.items) {
                const int row = features.rowOf(item);
                count += row >= 0 ? 1 : 0;
                if (row >= 0 && !out->isEmpty()) {
                    table += csvLine({item.name()}).trimmed();
                    for (const float value : rowOf(features.vectors, row)) {
                        table += ',' + QByteArray::number(value);
                    }
                    table += "\r\n";
                }
            }
            if (!out->isEmpty()) {
                writeFile(*out, table);
            }
            return {
                .json = {{"pictures", count}, {"dimensions", features.vectors.cols}},
                .lines = {fill(tr("Embedded %1 pictures in %2 dimensions."), count, features.vectors.cols)}};
        });
}

} // namespace pupil::cli
