#include "core/dataset/good_parts.h"
#include "core/records/snapshot.h"
#include "core/runs/kinds.h"
#include "core/runs/subjects/pictures.h"

namespace pupil {
namespace {

class AnomalySubject : public PictureSubject {
public:
    using PictureSubject::PictureSubject;

    [[nodiscard]] TaskKind task() const override { return TaskKind::Anomaly; }
    [[nodiscard]] Setup plan(TrainingConfig config) const override {
        Job job;
        const GoodParts parts = goodPartsOf(dataset(), config.normal, job);
        config.normal = parts.normal;
        return planWith(parts.dataset, config, parts.readiness);
    }
};

} // namespace

SubjectPointer anomalySubject(const Dataset& dataset) {
    return std::make_shared<AnomalySubject>(dataset);
}

Kind anomalyKind() {
    Kind kind = pictureKind();
    kind.read = [](const QString& runPath, Job& /*job*/) { return anomalySubject(readSnapshot(runPath)); };
    return kind;
}

} // namespace pupil
