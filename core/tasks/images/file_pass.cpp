#include "core/tasks/images/file_pass.h"

#include "core/device/drivers.h"
#include "core/jobs/prefetcher.h"
#include "core/tasks/images/image_model.h"
#include "core/team/sharing.h"

namespace pupil {

void goThrough(const QStringList& files, ImageModel& model, Looks looks, Job& job, const QString& stage,
               const FileHandlers& handlers) {
    requireLooks(model.card(), looks);
    if (files.isEmpty()) {
        return;
    }
    instruct(job, Order::Predict, [&] { return pack(model.toBytes(), model.device(), files, looks); });
    const int batchSize =
        model.card().framing.tile > 0 ? 1 : std::max(1, model.inferenceBatchSize() / static_cast<int>(looks));
    const Deal deal(files.size(), batchSize, job);
    Prefetcher<Views> inputs({.end = std::ssize(deal.own()), .ahead = 2 * batchSize},
                             [&](qint64 i) { return viewsOf(files[deal.own()[i]], model.card(), looks); });
    Inference inference(model);
    const auto make = [&](int count) {
        QStringList reasons(count); // empty for those that could be read
        std::vector<Views> views;
        for (QString& reason : reasons) {
            job.yield();
            try {
                views.push_back(inputs.take());
            } catch (const Error& error) {
                reason = error.reason();
            }
        }
        return pack(reasons, views.empty() ? Outputs() : inference.outputs(views));
    };
    deal.run(stage, make, [&](int first, const QByteArray& bytes) {
        QStringList reasons;
        Outputs outputs;
        unpack(bytes, reasons, outputs);
        QStringList read;
        for (int i = 0; i < reasons.size(); ++i) {
            reasons[i].isEmpty() ? read.append(files[first + i])
                                 : handlers.unreadable(files[first + i], reasons[i]);
        }
        if (!read.isEmpty()) {
            handlers.batch(read, outputs);
        }
    });
}

void helpToPredict(const QByteArray& order, Job& job) {
    QByteArray weights;
    QString device;
    QStringList files;
    Looks looks = Looks::One;
    unpack(order, weights, device, files, looks);
    const auto model = ImageModel::fromBytes(weights);
    model->moveTo(deviceOfWorker(device, placeOf(job).rankHere));
    goThrough(files, *model, looks, job, {}, {});
}

} // namespace pupil
