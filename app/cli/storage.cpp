#include "app/cli/command.h"
#include "core/storage/caches.h"
#include "core/storage/public_datasets.h"

#include <QFileInfo>

namespace pupil::cli {
namespace {

Summary datasetsSummary() {
    QJsonArray datasets;
    QStringList lines;
    for (const PublicDataset& dataset : publicDatasets()) {
        datasets << QJsonObject{{"key", dataset.key},
                                {"title", dataset.title},
                                {"bytes", dataset.archive.bytes},
                                {"url", dataset.archive.url.toDisplayString()},
                                {"credit", dataset.credit}};
        lines << fill("%1%2%3 %4", dataset.key.leftJustified(12),
                      bytesText(dataset.archive.bytes).leftJustified(10), dataset.description,
                      dataset.credit);
    }
    return {.json = {{"datasets", datasets}}, .lines = lines};
}

} // namespace

Action downloadCommand(CLI::App& app) {
    const auto key = std::make_shared<QString>();
    const auto out = std::make_shared<QString>();
    CLI::Option* name = addText(app, "NAME", *key, "The dataset; with none, they are listed");
    addText(app, "--out", *out, "The folder for it; by default one among your documents")->needs(name);
    return [key, out](Console& console) -> Summary {
        if (key->isEmpty()) {
            return datasetsSummary();
        }
        struct Offer {
            PublicDataset value;
            QString key;
        };
        QList<Offer> offers;
        for (const PublicDataset& dataset : publicDatasets()) {
            offers.append({.value = dataset, .key = dataset.key});
        }
        const PublicDataset dataset = valueOf(offers, *key, tr("dataset"));
        const QString folder = out->isEmpty() ? usualFolderOf(dataset) : QFileInfo(*out).absoluteFilePath();
        downloadDataset(dataset, folder, console.job());
        return {.json = {{"folder", folder}, {"credit", dataset.credit}}, .lines = {folder, dataset.credit}};
    };
}

Action cachesCommand(CLI::App& app) {
    const auto cleared = std::make_shared<QStringList>();
    addTexts(app, "--clear", *cleared, "The caches to empty first, by their keys");
    return [cleared](Console& console) {
        QList<Cache> caches; // all names are checked before any is cleared
        for (const QString& key : std::as_const(*cleared)) {
            caches << valueOf(cacheChoices, key, tr("cache"));
        }
        for (const Cache cache : caches) {
            clearCache(cache, console.job());
        }
        QJsonArray sizes;
        QStringList lines;
        for (const auto& cache : cacheChoices) {
            const qint64 bytes = bytesIn(cache.value, console.job());
            sizes << QJsonObject{{"key", cache.key}, {"bytes", bytes}, {"folder", folderOf(cache.value)}};
            lines << QString(cache.key).leftJustified(12) + bytesText(bytes).leftJustified(12) +
                         folderOf(cache.value);
        }
        return Summary{.json = {{"caches", sizes}}, .lines = lines};
    };
}

} // namespace pupil::cli
