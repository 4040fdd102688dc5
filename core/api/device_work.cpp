#include "core/api/device_work.h"

#include "core/base/files.h"
#include "core/device/doctor.h"
#include "core/distributed/packing.h"
#include "core/runs/out_of_process.h"
#include "core/task/image_reader.h"
#include "core/vision/packed_answers.h"
#include "core/vision/throughput.h"
#include "core/vision/unreadable.h"
#include "core/vision/vision_task.h"

#include <QTemporaryDir>

namespace pupil::device_work {
namespace {

enum class Request : qint32 { Estimate, Speed, Embed, Predict, Detect };

constexpr qsizetype fewestForChild = 100; // the CPU embeds fewer in the time that a child takes to start

Device deviceNamed(const QString& name, Job& job) {
    return place(name, Precision::Fp32, job).device;
}

template <class Answer>
Answer ask(Request request, const QByteArray& details, const QString& device, Job& job,
           const QTemporaryDir& folder = {}) {
    Answer answer{};
    unpack(askOutOfProcess(pack(request, details), folder, device, job), answer);
    return answer;
}

constexpr QLatin1StringView modelFile("/model.safetensors");

/// None if the CPU is to do it.
template <class Answers>
std::optional<Answers> answersOnDevice(Request request, const Predictor& model, const Exposure& exposure,
                                       const QStringList& paths, double option, const QString& wanted,
                                       Job& job) {
    QList<Unreadable> unreadable;
    try {
        if (imagesAt(paths, exposure.stack, unreadable, job).size() < fewestForChild) {
            return {};
        }
        const Device device = deviceNamed(wanted, job);
        if (device.name == "cpu" || device.hasCrashed) {
            return {};
        }
        const QTemporaryDir folder;
        model.save(folder.path() + modelFile);
        Answers answers;
        unpack(askOutOfProcess(pack(request, pack(paths, option, device.name)), folder, device.name, job),
               answers.answers, answers.unreadable);
        return answers;
    } catch (const Error&) {
        job.yield(); // the CPU meets again any cause that was not the device's
        return {};
    }
}

QByteArray answersHere(Request request, const QByteArray& details, const QString& folder, Job& job) {
    QStringList paths;
    double option = 0;
    QString device;
    unpack(details, paths, option, device);
    const auto packed = [](const auto& all) { return pack(all.answers, all.unreadable); };
    const std::unique_ptr<Predictor> model = openModel(folder + modelFile, device);
    return request == Request::Predict
               ? packed(dynamic_cast<const Classifier&>(*model).predict(paths, job,
                                                                        static_cast<Looks>(qRound(option))))
               : packed(dynamic_cast<const ObjectModel&>(*model).detect(paths, option, job));
}

QByteArray packEmbedding(const Dataset& dataset, const EmbeddingConfig& config) {
    QList<std::pair<QString, std::pair<QSize, ContentHash>>> images;
    for (const Item& item : dataset.items) {
        if (item.isAtHand()) {
            images.append({item.name(), {item.size, item.hash}});
        }
    }
    return pack(dataset.root, images, toJson(dataset.exposure), config.model, config.weights,
                toJson(config.framing), config.device, config.seed);
}

void fillCache(const QByteArray& details, Job& job) {
    Dataset dataset;
    QList<std::pair<QString, std::pair<QSize, ContentHash>>> images;
    QJsonObject exposure;
    QJsonObject framing;
    EmbeddingConfig config;
    unpack(details, dataset.root, images, exposure, config.model, config.weights, framing, config.device,
           config.seed);
    config.framing = framingFromJson(framing);
    dataset.exposure = exposureFromJson(exposure);
    for (int id = 0; const auto& [path, content] : std::as_const(images)) {
        dataset.items.append({.id = id++, .path = path, .size = content.first, .hash = content.second});
    }
    std::ignore = pupil::embed(dataset, config, job);
}

QList<double> estimateHere(const DataPointer& data, const Settings& settings, Job& job) {
    QList<double> all;
    for (const auto& preset : presetChoices) {
        const Settings own = preset.value == settings.training.preset && !settings.training.minutes
                                 ? settings
                                 : withPreset(settings, preset.value);
        const std::optional<double> seconds =
            own.definition().estimateSeconds(own.definition().draft(data, own, job), job);
        if (!seconds) {
            return {};
        }
        all << *seconds;
    }
    return all;
}

} // namespace

QList<double> estimatePresets(const DataPointer& data, const Settings& settings, Job& job) {
    if (visionTaskOf(settings) == nullptr) {
        return {}; // only a backbone is timed
    }
    const QString device = deviceNamed(settings.machine.device, job).name;
    if (device == "cpu") {
        return estimateHere(data, settings, job);
    }
    // A snapshot has only what is labelled, and it may be the plan that gives the labels.
    const TaskDefinition& task = settings.definition();
    const QTemporaryDir folder;
    writeFile(folder.path() + task.snapshotFile(),
              task.draft(data, settings, job).data->snapshot(folder.path()));
    return ask<QList<double>>(Request::Estimate, pack(toJson(settings)), device, job, folder);
}

double speedOf(const Backbone& backbone, const QString& device, Job& job) {
    const QString name = deviceNamed(device, job).name;
    return name == "cpu" ? pupil::speedOf(backbone, name, job)
                         : ask<double>(Request::Speed, pack(QString(backbone.key), name), name, job);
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

Predictions predict(const Classifier& classifier, const QStringList& paths, Looks looks,
                    const QString& device, Job& job) {
    const auto answers =
        answersOnDevice<Predictions>(Request::Predict, classifier, classifier.card().framing.exposure, paths,
                                     static_cast<int>(looks), device, job);
    return answers ? *answers : classifier.predict(paths, job, looks);
}

Detections detect(const ObjectModel& model, const QStringList& paths, double least, const QString& device,
                  Job& job) {
    const auto answers = answersOnDevice<Detections>(Request::Detect, model, model.description().exposure,
                                                     paths, least, device, job);
    return answers ? *answers : model.detect(paths, least, job);
}

QByteArray serve(const QByteArray& request, const QString& folder, Job& job) {
    Request kind{};
    QByteArray details;
    unpack(request, kind, details);
    if (kind == Request::Embed) {
        fillCache(details, job);
        return pack(true);
    }
    if (kind == Request::Predict || kind == Request::Detect) {
        return answersHere(kind, details, folder, job);
    }
    if (kind == Request::Speed) {
        QString backbone;
        QString device;
        unpack(details, backbone, device);
        return pack(pupil::speedOf(backboneNamed(backbone), device, job));
    }
    QJsonObject json;
    unpack(details, json);
    const Settings settings = withJson(Settings(), json);
    return pack(estimateHere(settings.definition().readData(folder, job), settings, job));
}

} // namespace pupil::device_work
