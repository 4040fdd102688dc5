#include "app/cli/embed.h"

#include "app/cli/data_flags.h"
#include "core/base/csv.h"
#include "core/base/files.h"
#include "core/vectors/matrix.h"

namespace pupil::cli {

Action withEmbeddings(
    CLI::App& app,
    const std::function<Summary(const Dataset&, const Features&, const EmbeddingConfig&, Job&)>& report) {
    const auto flags = addDataFlags(app);
    const auto config = std::make_shared<EmbeddingConfig>();
    addText(app, "--model", config->model, "The backbone that embeds the images");
    addText(app, "--weights", config->weights, "pretrained, none, or a safetensors file");
    app.add_option("--size", config->framing.size, "Side of its input, in pixels")
        ->check(CLI::Range(smallestSize, largestSize));
    addText(app, "--device", config->device, "auto|cpu|cuda:N|mps|xpu");
    return [flags, config, report](Console& console) {
        DataSource source = console.open(*flags);
        const Dataset& dataset = source.images();
        return report(dataset, embed(dataset, *config, console.job()), *config, console.job());
    };
}

QStringList pathsOf(const Dataset& dataset, const QList<int>& ids) {
    QStringList paths;
    for (const int id : ids) {
        paths << dataset.find(id)->name();
    }
    return paths;
}

Action embedCommand(CLI::App& app) {
    const auto out = std::make_shared<QString>();
    addText(app, "--out", *out,
            "A CSV file for each image's path and embedding; without, only the cache is filled");
    return withEmbeddings(app,
                          [out](const Dataset& dataset, const Features& features,
                                const EmbeddingConfig& /*config*/, Job& /*job*/) -> Summary {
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
                              return {.json = {{"pictures", count}, {"dimensions", features.vectors.cols}},
                                      .lines = {fill(tr("Embedded %1 images in %2 dimensions."), count,
                                                     features.vectors.cols)}};
                          });
}

} // namespace pupil::cli
