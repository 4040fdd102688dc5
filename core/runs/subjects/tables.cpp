#include "core/runs/kinds.h"
#include "core/tasks/tables/table_snapshot.h"
#include "core/tasks/tables/table_task.h"

#include <QDir>
#include <QJsonDocument>

namespace pupil {
namespace {

class TableSubject : public Subject {
public:
    explicit TableSubject(TablePointer data) : m_data(std::move(data)) {}

    [[nodiscard]] TaskKind task() const override { return m_data->task(); }
    [[nodiscard]] QString source() const override { return m_data->sheet->path; }
    [[nodiscard]] SplitCounts counts() const override {
        return {{static_cast<int>(m_data->training.size()), static_cast<int>(m_data->validation.size()), 0}};
    }
    [[nodiscard]] QString fingerprint() const override { return m_data->fingerprint; }
    [[nodiscard]] QString grouping() const override { return groupingText(*m_data); }
    [[nodiscard]] QByteArray snapshot(const QString& runPath) const override {
        return snapshotOf(*m_data, runPath);
    }

    [[nodiscard]] Setup plan(TrainingConfig config) const override {
        return {.subject = shared_from_this(),
                .config = config,
                .recipe = makeRecipe(config, {.trainingCount = counts().count(Split::Train)}),
                .warnings = m_data->warnings};
    }
    [[nodiscard]] std::unique_ptr<NetworkTask> makeTask(const TrainingConfig& config, const Recipe& recipe,
                                                        Job& job, const EventSink& sink) const override {
        return std::make_unique<TableTask>(m_data, config, recipe, job, sink);
    }
    [[nodiscard]] Findings examine(const Model& model, const Outputs& /*known*/, Job& job) const override {
        const auto* own = std::get_if<TableModel>(&model);
        if (own == nullptr || own->card().fingerprint != fingerprint()) {
            throw foreignModel();
        }
        return {.assessment =
                    own->assess(m_data->inputs, m_data->truths, m_data->validation, job, m_data->clusters)};
    }

private:
    TablePointer m_data;
};

} // namespace

SubjectPointer subjectOf(const TablePointer& table) {
    return std::make_shared<TableSubject>(table);
}

Kind tableKind() {
    return {
        .read = [](const QString& runPath, Job& job) { return subjectOf(readTableSnapshot(runPath, job)); },
        .join = [](const Invitation& invitation, Job& job) -> std::unique_ptr<NetworkTask> {
            return std::make_unique<TableTask>(invitation, job);
        },
        .open = [](const QByteArray& bytes, const QString& /*device*/) -> Model {
            return TableModel(bytes);
        }};
}

} // namespace pupil
