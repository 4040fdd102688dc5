#include "core/vision/file_pass.h"

#include "core/device/drivers.h"
#include "core/distributed/sharing.h"
#include "core/jobs/prefetcher.h"
#include "core/vision/image_model.h"

namespace pupil {

void inferFiles(const QStringList& files, ImageModel& model, Looks looks, Job& job, const QString& stage,
                const FileHandlers& handlers) {
    requireLooks(model.card(), looks);
    if (files.isEmpty()) {
        return;
    }
    instruct(job, Instruction::Predict, [&] { return pack(model.toBytes(), model.device(), files, looks); });
    const int batchSize =
        model.card().framing.tile > 0 ? 1 : std::max(1, model.inferenceBatchSize() / static_cast<int>(looks));
    const Shards shards(files.size(), batchSize, job);
    Prefetcher<Views> inputs({.end = std::ssize(shards.own()), .ahead = 2 * batchSize},
                             [&](qint64 i) { return viewsOf(files[shards.own()[i]], model.card(), looks); });
    Inference inference(model);
    using Faults = QList<std::pair<QString, Error::Kind>>; // with no reason for a file that could be read
    const auto make = [&](int count) {
        Faults faults(count);
        std::vector<Views> views;
        for (auto& fault : faults) {
            job.yield();
            try {
                views.push_back(inputs.take());
            } catch (const Error& error) {
                fault = {error.reason(), error.kind()};
            }
        }
        return pack(faults, views.empty() ? Outputs() : inference.outputs(views));
    };
    shards.run(stage, make, [&](int first, const QByteArray& bytes) {
        Faults faults;
        Outputs outputs;
        unpack(bytes, faults, outputs);
        QStringList read;
        for (int i = first; const auto& [reason, kind] : std::as_const(faults)) {
            const QString& file = files[i++];
            reason.isEmpty() ? read.append(file) : handlers.unreadable(Error(reason, {}, kind).about(file));
        }
        if (!read.isEmpty()) {
            handlers.batch(read, outputs);
        }
    });
}

void helpToPredict(const QByteArray& details, Job& job) {
    QByteArray weights;
    QString device;
    QStringList files;
    Looks looks = Looks::One;
    unpack(details, weights, device, files, looks);
    const auto model = ImageModel::fromBytes(weights);
    model->moveTo(deviceOfWorker(device, placeOf(job).localRank));
    inferFiles(files, *model, looks, job, {}, {});
}

} // namespace pupil
