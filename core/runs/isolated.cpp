#include "core/runs/isolated.h"

#include "core/base/files.h"
#include "core/device/doctor.h"
#include "core/records/run_files.h"
#include "core/records/snapshot.h"
#include "core/runs/apart.h"
#include "core/runs/estimate.h"
#include "core/team/packing.h"

#include <QTemporaryDir>

namespace pupil::isolated {
namespace {

enum class Request : qint32 { Estimate, Speed, Embed };

constexpr qsizetype fewestForChild = 100; // the CPU embeds fewer in the time that a child takes to start

Device deviceNamed(const QString& name, Job& job) {
    return place(name, Precision::Fp32, job).device;
}

template <class Answer>
Answer ask(Request request, const QByteArray& details, const QString& device, Job& job,
           const QTemporaryDir& folder = {}) {
    Answer answer{};
    unpack(askApart(pack(request, details), folder, device, job), answer);
    return answer;
}

QByteArray packEmbedding(const Dataset& dataset, const EmbeddingConfig& config) {
    QList<std::pair<QString, std::pair<QSize, ContentHash>>> images;
    for (const Item& item : dataset.items) {
        if (item.isAtHand()) {
            images.append({item.name(), {item.size, item.hash}});
        }
    }
    return pack(dataset.root, images, toJson(dataset.exposure), config.model, config.weights, config.size,
                config.resize, config.device, config.height, config.region, config.tile, config.seed);
}

void fillCache(const QByteArray& details, Job& job) {
    Dataset dataset;
    QList<std::pair<QString, std::pair<QSize, ContentHash>>> images;
    QJsonObject exposure;
    EmbeddingConfig config;
    unpack(details, dataset.root, images, exposure, config.model, config.weights, config.size, config.resize,
           config.device, config.height, config.region, config.tile, config.seed);
    dataset.exposure = exposureFromJson(exposure);
    for (int id = 0; const auto& [path, content] : std::as_const(images)) {
        dataset.items.append({.id = id++, .path = path, .size = content.first, .hash = content.second});
    }
    std::ignore = pupil::embed(dataset, config, job);
}

} // namespace

QList<double> estimatePresets(const Dataset& dataset, const TrainingConfig& config, Job& job) {
    const QString device = deviceNamed(config.device, job).name;
    if (device == "cpu") {
        return pupil::estimatePresets(dataset, config, job);
    }
    // A snapshot has only the labelled images, and for anomalies it is the plan that labels them.
    const Setup setup = subjectOf(dataset, config.task)->plan(config);
    TrainingConfig asked = config;
    asked.normal = setup.config.normal;
    const QTemporaryDir folder;
    writeFile(folder.path() + run_files::pictures, setup.subject->snapshot(folder.path()));
    return ask<QList<double>>(Request::Estimate, pack(toJson(asked)), device, job, folder);
}

double speedOf(const Backbone& backbone, const TrainingConfig& config, Job& job) {
    const QString device = deviceNamed(config.device, job).name;
    if (device == "cpu") {
        return pupil::speedOf(backbone, config, job);
    }
    const TrainingConfig asked{.model = backbone.key, .device = device};
    return ask<double>(Request::Speed, pack(toJson(asked)), device, job);
}

Features embed(const Dataset& dataset, EmbeddingConfig config, Job& job, const Features& known,
               const std::function<void(const Features&)>& partial) {
    const auto isNew = [&](const Item& item) { return item.isAtHand() && known.rowOf(item) < 0; };
    if (std::ranges::count_if(dataset.items, isNew) >= fewestForChild) {
        try {
            if (const Device device = deviceNamed(config.device, job);
                device.name != "cpu" && !device.hasCrashed &&
                countUncached(dataset, config, job) >= fewestForChild) {
                config.device = device.name;
                std::ignore = ask<bool>(Request::Embed, packEmbedding(dataset, config), device.name, job);
            }
        } catch (const Error&) {
            job.yield(); // the CPU takes over, and meets again any cause that was not the device's
        }
    }
    config.device = "cpu";
    return pupil::embed(dataset, config, job, known, partial);
}

QByteArray serve(const QByteArray& request, const QString& folder, Job& job) {
    Request kind{};
    QByteArray details;
    unpack(request, kind, details);
    if (kind == Request::Embed) {
        fillCache(details, job);
        return pack(true);
    }
    QJsonObject settings;
    unpack(details, settings);
    const TrainingConfig config = withJson({}, settings);
    return kind == Request::Speed ? pack(pupil::speedOf(backboneOf(config), config, job))
                                  : pack(pupil::estimatePresets(readSnapshot(folder), config, job));
}

} // namespace pupil::isolated
