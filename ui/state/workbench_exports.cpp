// What the workbench writes for the user. Each takes its values when it is asked, and waits its turn.

#include "core/export/predictions.h"
#include "core/export/report.h"
#include "core/export/samples.h"
#include "core/labels/label_export.h"
#include "ui/state/workbench.h"

#include <QDir>

namespace pupil::ui {

void Workbench::enqueueExport(const std::function<QString(Job&)>& work) {
    if (!exporter.isRunning()) {
        m_exportOutcomes.clear();
        m_hasExportFailed = false;
    }
    exporter.enqueue(work, [this](const QString& outcome) { tellOfExport(outcome, false); });
}

/// With those before it, which there has been no time to read.
void Workbench::tellOfExport(const QString& outcome, bool hasFailed) {
    m_hasExportFailed = m_hasExportFailed || hasFailed;
    const QString all = (m_exportOutcomes << outcome).join(u'\n');
    Q_EMIT m_hasExportFailed ? data.refused(all) : data.said(all);
}

bool Workbench::canExport(bool isThere) {
    if (!isThere) {
        Q_EMIT data.refused(tr("Nothing was saved: the model or its answers have changed meanwhile."));
    }
    return isThere;
}

void Workbench::write(const QString& path, const QString& outcome,
                      const std::function<qsizetype(Job&)>& work) {
    enqueueExport([=](Job& job) { return fill(outcome, QDir::toNativeSeparators(path), work(job)); });
}

void Workbench::exportTable(const QString& path) {
    write(path, tr("Rows written to %1: %2."),
          [dataset = data.dataset(), path](Job& job) { return pupil::exportTable(dataset, path, job); });
}

void Workbench::exportFolders(const QString& folder) {
    write(folder, tr("Pictures copied to %1: %2."), [dataset = data.dataset(), folder](Job& job) {
        return pupil::exportFolders(dataset, folder, job);
    });
}

void Workbench::exportAnswers(const QString& path) {
    if (!canExport(model.classifier() != nullptr && !model.predictedPaths().isEmpty())) {
        return;
    }
    write(path, tr("Rows written to %1: %2."),
          [answers = model.predictions(), card = model.classifier()->card(), path](Job& job) {
              return exportPredictions(answers, card, path, job);
          });
}

void Workbench::sortAnswers(const QString& folder) {
    if (!canExport(model.classifier() != nullptr && !model.predictedPaths().isEmpty())) {
        return;
    }
    write(folder, tr("Pictures copied to %1: %2."),
          [answers = model.predictions(), card = model.classifier()->card(), sources = model.predictedPaths(),
           folder](Job& job) { return sortPredictions(answers, card, sources, folder, job); });
}

void Workbench::exportRowAnswers(const QString& path) {
    if (!canExport(model.tableModel() != nullptr && model.rowAnswers().sheet)) {
        return;
    }
    write(path, tr("Rows written to %1: %2."),
          [rows = model.rowAnswers(), own = *model.tableModel(), path](Job& job) {
              return pupil::exportRowAnswers(*rows.sheet, rows.answers, own.card(), path, job);
          });
}

void Workbench::saveSamples(qint64 first, int count, const QString& folder) {
    if (!canExport(model.generator() != nullptr)) {
        return;
    }
    write(folder, tr("Pictures written to %1: %2."), [=, generator = *model.generator()](Job& job) {
        return pupil::saveSamples(generator, first, count, folder, job).size();
    });
}

void Workbench::saveBetween(qint64 from, qint64 to, int count, const QString& folder) {
    if (!canExport(model.generator() != nullptr)) {
        return;
    }
    write(folder, tr("Pictures written to %1: %2."), [=, generator = *model.generator()](Job& job) {
        return pupil::saveBetween(generator, from, to, count, folder, job).size();
    });
}

void Workbench::exportReport(const QString& path) {
    if (const Review* shown = review.review(); canExport(shown != nullptr)) {
        exportReport(path, [path, modelPath = model.path(), examined = *shown, names = reportNames](
                               Job& job) { writeReport(path, runOf(modelPath), examined, job, names); });
    }
}

void Workbench::exportReport(const QString& path, const CrossValidation& result) {
    exportReport(path,
                 [path, result, names = reportNames](Job& /*job*/) { writeReport(path, result, names); });
}

void Workbench::exportRunReport(const QString& path, const QString& runPath) {
    exportReport(
        path, [path, runPath, names = reportNames](Job& job) { writeRunReport(path, runPath, job, names); });
}

void Workbench::exportReport(const QString& path, const std::function<void(Job&)>& work) {
    enqueueExport([work, path](Job& job) {
        job.report(tr("Writing the report"));
        work(job);
        return fill(tr("The report is saved as %1."), QDir::toNativeSeparators(path));
    });
}

} // namespace pupil::ui
