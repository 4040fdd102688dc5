#include "core/task/data_source.h"

#include "core/dataset/stack_scan.h"
#include "core/dataset/stacks.h"
#include "core/project/found_labels.h"
#include "core/project/literal_pixels.h"
#include "core/project/location.h"

#include <QDir>

namespace pupil {

StackView StackOptions::over(const StackView& view) const {
    return {.series = series.value_or(view.series), .z = z.value_or(view.z), .t = t.value_or(view.t)};
}

DatasetRules DataOptions::over(DatasetRules rules) const {
    rules.labels = labels ? labels : rules.labels;
    if (rules.labels && labelFiles.isEmpty() && labelOptions.delimiter) {
        rules.labels->delimiter = *labelOptions.delimiter;
    }
    rules.setsMasksAside = setsMasksAside.value_or(rules.setsMasksAside);
    rules.usesLabelFiles =
        usesLabelFiles.value_or(rules.usesLabelFiles && (labelFiles.isEmpty() || isProjectFile(path)));
    rules.mergesSpellings = mergesSpellings.value_or(rules.mergesSpellings);
    rules.annotated = annotated ? annotated : rules.annotated;
    rules.maskFolder = maskFolder ? QDir(*maskFolder).absolutePath() : rules.maskFolder;
    rules.ignoredValue = ignoredValue ? ignoredValue : rules.ignoredValue;
    rules.splitByFolders = splitByFolders ? splitByFolders : rules.splitByFolders;
    rules.validShare = validShare.value_or(rules.validShare);
    rules.seed = splitSeed.value_or(seed.value_or(rules.seed));
    rules.autoGroups = autoGroups.value_or(rules.autoGroups || !labelOptions.groupColumn.isEmpty());
    rules.groupPattern = groupPattern.value_or(rules.groupPattern);
    rules.multiLabel = rules.multiLabel || labelOptions.multiLabel;
    rules.isNumeric = rules.isNumeric || isNumeric;
    rules.exposure.stack = stack.over(rules.exposure.stack);
    if (range) {
        rules.exposure.setRanges(*range == u"auto" ? QList<IntensityRange>() : parseRanges(*range));
    }
    if (channels) {
        rules.exposure.channels = *channels == u"auto" ? QList<int>() : parseChannels(*channels);
    }
    return rules;
}

DataSource::DataSource(DataOptions options, Use use, Job& job, Listener listener)
    : m_options(std::move(options)), m_use(use), m_job(job), m_listener(std::move(listener)) {}

bool DataSource::isTable() const {
    return isTableFile(m_options.path);
}

void DataSource::say(const QString& text) const {
    if (m_listener.say && !text.isEmpty()) {
        m_listener.say(text);
    }
}

void DataSource::warn(const QStringList& warnings) const {
    if (m_listener.warn) {
        m_listener.warn(warnings);
    }
}

Project::Access DataSource::access() const {
    if (m_use != Use::Train || !isProjectFile(m_options.path)) {
        return m_use == Use::Change ? Project::Access::Edit : Project::Access::Look;
    }
    if (isOpenForEditing(m_options.path)) {
        warn({tr("The project is open in another Pupil, so it is only read. It lists this run if --out lies "
                 "in its folder of runs.")});
        return Project::Access::Look;
    }
    return Project::Access::Edit;
}

Project& DataSource::project() {
    if (m_project) {
        return *m_project;
    }
    if (isTable()) {
        throw Error(tr("This is a table, and the task needs images."),
                    tr("Name a folder of images or a project."), Error::Kind::Mismatch)
            .about(m_options.path);
    }
    m_project = std::make_unique<Project>(m_options.path, access(), m_job);
    if (m_project->file().isEmpty()) {
        if (const QStringList projects = QDir(m_options.path).entryList({"*.pupil"}, QDir::Files);
            !projects.isEmpty()) {
            warn({fill(
                tr("The folder is read without its project. Name %1 to use the labels that were set there."),
                quotedList(projects))});
        }
    }
    return *m_project;
}

LabelFile DataSource::readLabelFiles(const Dataset& dataset) const {
    LabelFile file = pupil::readLabelFiles(m_options.labelFiles, dataset, m_options.labelOptions, m_job);
    if (file.doubt) {
        throw Error(*file.doubt);
    }
    return file;
}

void DataSource::takeFoundLabelFiles(const Scan& scan) {
    const LabelFileOptions& given = m_options.labelOptions;
    const bool cutsCells = given.delimiter && !m_project->data().rules.labels;
    const LabelFileOptions forRules{.delimiter = cutsCells ? std::nullopt : given.delimiter,
                                    .multiLabel = given.multiLabel};
    if (!m_options.labelFiles.isEmpty() || given == forRules) {
        return;
    }
    for (const QString& file : findLabelFiles(scan.otherFiles, m_project->dataset(), given, m_job).files) {
        m_options.labelFiles << QDir(scan.root).filePath(file);
    }
    if (m_options.labelFiles.isEmpty()) {
        throw cutsCells
            ? Error(tr("--label-delimiter has no labels to cut."),
                    tr("Give a label rule or a label file with it."), Error::Kind::Missing)
            : Error(tr("The flags for columns have no label file to look in."),
                    tr("Give --label-table with them. Without a label file, --group-regex names groups."),
                    Error::Kind::Missing);
    }
}

const Dataset& DataSource::images(const std::function<void()>& afterScan) {
    Project& opened = project();
    if (m_isScanned) {
        return opened.dataset();
    }
    DatasetRules rules = m_options.over(opened.data().rules);
    if (m_use == Use::Train && (rules != opened.data().rules || !m_options.labelFiles.isEmpty() ||
                                m_options.labelOptions != LabelFileOptions())) {
        opened.stopSaving();
    }
    validate(rules); // before a long scan
    const Scan known = withRules(opened.data(), rules).scan;
    const Scan scan = scanWithParts(known.root, rules.exposure.stack, m_job, known);
    if (m_use == Use::Change) {
        std::ignore = makeDataset(scan, rules, m_job); // before rules that do not fit it are saved
    }
    opened.setRules(rules, m_job);
    opened.adopt(scan, m_job);
    takeFoundLabelFiles(scan);
    say(stackViewText(opened.dataset()));
    if (afterScan) {
        afterScan();
    }
    if (!m_options.labelFiles.isEmpty()) {
        m_labelFile = readLabelFiles(opened.dataset());
        if (!rules.labels && !isProjectFile(m_options.path) && m_labelFile.labelledCount() > 0 &&
            !sharesClasses(m_labelFile, opened.dataset().classNames())) {
            rules.labels = {.kind = LabelRule::Kind::None};
            opened.setRules(rules, m_job);
        }
        opened.apply(edits::importLabels(m_labelFile), m_job);
        say(m_labelFile.reading);
        warn(m_labelFile.warnings());
    }
    m_isScanned = true;
    return opened.dataset();
}

const Dataset& DataSource::imagesWith(AnnotationKind annotated) {
    if (!m_isScanned && isOfPlaces(annotated) && project().file().isEmpty()) {
        m_options.annotated = annotated; // so that the files are read once
    }
    if (images().annotated != annotated) {
        m_options.annotated = annotated;
        m_isScanned = false;
    }
    return images();
}

const Dataset& DataSource::imagesFor(const ModelRules& model) {
    if (m_options.stack.over(model.stack) != model.stack) {
        throw Error(tr("A model reads the series, slices and times that it has learnt from."),
                    tr("Leave out --series, --z and --t."), Error::Kind::Mismatch);
    }

    m_isScanned = m_isScanned && m_project->data().rules.exposure.stack == model.stack &&
                  (m_project->data().rules.isNumeric || !model.isNumeric);
    m_options.stack = {.series = model.stack.series, .z = model.stack.z, .t = model.stack.t};
    m_options.isNumeric = m_options.isNumeric || model.isNumeric;
    imagesWith(model.annotated);
    if (m_project->file().isEmpty() && model.forFolder) {
        DatasetRules rules = model.forFolder(m_project->data(), m_job);
        rules.annotated = model.annotated;
        m_project->setRules(rules, m_job);
    }
    return m_project->dataset();
}

void DataSource::requireTable() const {
    if (QFileInfo(m_options.path).isDir() || isProjectFile(m_options.path)) {
        throw Error(tr("This is not a table."), tr("Name a CSV file."), Error::Kind::Mismatch)
            .about(m_options.path);
    }
}

SheetPointer DataSource::sheet() {
    requireTable();
    if (!m_sheet) {
        m_sheet = readSheet(m_options.path, m_job);
    }
    return m_sheet;
}

TableChoices DataSource::tableChoices() const {
    requireTable();
    const DataOptions& given = m_options;
    if (given.labels || !given.labelFiles.isEmpty() || given.groupPattern || given.splitByFolders == true ||
        given.isNumeric || given.range || given.channels || given.stack.areGiven() || given.maskFolder ||
        given.ignoredValue) {
        throw Error(tr("The flags for labels, groups, folders and pixels are for images."),
                    tr("For a table, use --target, --column, --group-column and --valid-pct."),
                    Error::Kind::Mismatch);
    }
    TableChoices choices = given.table;
    choices.validShare = given.validShare.value_or(choices.validShare);
    choices.seed = given.splitSeed.value_or(given.seed.value_or(choices.seed));
    choices.group = given.labelOptions.groupColumn;
    choices.naIsClass = given.labelOptions.naIsLabel;
    choices.autoGroups = given.autoGroups.value_or(true);
    choices.titles = choices.titles.isEmpty() ? QString() : QFileInfo(choices.titles).absoluteFilePath();
    return choices;
}

QString stackViewText(const Dataset& dataset) {
    const QString text = stackText(longestAxesIn(dataset), dataset.exposure.stack);
    const bool isDefault = !text.isEmpty() && dataset.exposure.stack == StackView();
    return isDefault ? text + u' ' + tr("Choose otherwise with --series, --z and --t.") : text;
}

} // namespace pupil
