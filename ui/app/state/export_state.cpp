#include "ui/app/state/export_state.h"

#include "core/labels/label_export.h"
#include "core/labels/masks/mask_export.h"
#include "core/vision/predictions.h"

#include <QDir>

namespace pupil::ui {

ExportState::ExportState(Messenger& messenger, DataState& data, ModelState& model)
    : m_messenger(messenger), m_data(data), m_model(model) {
    connect(&m_runner, &JobRunner::failed, this, [this](const QString& message) { tell(message, true); });
}

void ExportState::enqueue(const std::function<QString(Job&)>& work) {
    if (!m_runner.isRunning()) {
        m_outcomes.clear();
        m_hasFailed = false;
    }
    m_runner.enqueue(work, [this](const QString& outcome) { tell(outcome, false); });
}

/// With those before it, which there has been no time to read.
void ExportState::tell(const QString& outcome, bool hasFailed) {
    m_hasFailed = m_hasFailed || hasFailed;
    const QString all = (m_outcomes << outcome).join(u'\n');
    m_hasFailed ? m_messenger.refuse(all) : m_messenger.say(all);
}

bool ExportState::canExport(bool isThere) {
    if (!isThere) {
        m_messenger.refuse(tr("Nothing was saved: the model or its answers have changed meanwhile."));
    }
    return isThere;
}

void ExportState::write(const QString& path, const QString& outcome,
                        const std::function<qsizetype(Job&)>& work) {
    enqueue([=](Job& job) { return fill(outcome, QDir::toNativeSeparators(path), work(job)); });
}

void ExportState::writeReport(const QString& path, const std::function<void(Job&, FileNames)>& work) {
    enqueue([work, path, names = reportNames](Job& job) {
        job.report(tr("Writing the report"));
        work(job, names);
        return fill(tr("The report is saved as %1."), QDir::toNativeSeparators(path));
    });
}

void ExportState::summarise(const std::function<Summary(Job&)>& work) {
    enqueue([work](Job& job) {
        const Summary outcome = work(job);
        return (outcome.lines + outcome.warnings).join(u'\n');
    });
}

void ExportState::exportBoxes(BoxFormat format, const QString& path) {
    summarise([format, path, dataset = m_data.dataset()](Job& job) {
        return pupil::exportBoxes(dataset, format, path, job);
    });
}

void ExportState::exportMasks(const QString& folder) {
    summarise(
        [folder, dataset = m_data.dataset()](Job& job) { return pupil::exportMasks(dataset, folder, job); });
}

void ExportState::exportAnswersMasks(const QString& folder) {
    if (canExport(m_model.classifier() != nullptr && !m_model.predictions().answers.isEmpty())) {
        write(folder, tr("Masks saved in %1, with their sizes in areas.csv: %2."),
              [model = *m_model.classifier(), paths = m_model.predictedPaths(), folder](Job& job) {
                  return model.predict({.paths = paths, .masks = folder}, job).lines.size();
              });
    }
}

void ExportState::exportLabelFile(const QString& path) {
    write(path, tr("Rows written to %1: %2."), [dataset = m_data.dataset(), path](Job& job) {
        return pupil::exportLabelFile(dataset, path, job);
    });
}

void ExportState::exportFolders(const QString& folder) {
    write(folder, tr("Images copied to %1: %2."), [dataset = m_data.dataset(), folder](Job& job) {
        return pupil::exportFolders(dataset, folder, job);
    });
}

void ExportState::exportAnswers(const QString& path) {
    if (canExport(m_model.classifier() != nullptr && !m_model.predictions().answers.isEmpty())) {
        write(path, tr("Rows written to %1: %2."),
              [answers = m_model.predictions(), card = m_model.classifier()->card(), path](Job& job) {
                  return exportPredictions(answers, card, path, job);
              });
    }
}

void ExportState::sortAnswers(const QString& folder) {
    if (canExport(m_model.classifier() != nullptr && !m_model.predictions().answers.isEmpty())) {
        write(folder, tr("Images copied to %1: %2."),
              [answers = m_model.predictions(), card = m_model.classifier()->card(),
               sources = m_model.predictedPaths(),
               folder](Job& job) { return sortPredictions(answers, card, sources, folder, job); });
    }
}

} // namespace pupil::ui
