#include "core/project/project.h"

#include "core/base/files.h"
#include "core/dataset/dataset_builder.h"
#include "core/dataset/proposal.h"
#include "core/project/found_labels.h"
#include "core/project/intake.h"
#include "core/project/literal_pixels.h"
#include "core/project/location.h"
#include "core/project/reconcile.h"
#include "core/project/staging.h"
#include "core/project/store.h"

#include <QDir>

namespace pupil {
namespace {

bool isWritable(const QString& path) {
    return QFile(path).open(QIODevice::ReadWrite | QIODevice::ExistingOnly);
}

Error readOnlyError(const QString& path) {
    return Error(tr("The project or its folder is read-only, so changes cannot be saved."),
                 tr("Use File > Save project as, or copy the folder to a place that you may write to."),
                 Error::Kind::Unsupported)
        .about(path);
}

bool splitsAlike(const DatasetRules& a, const DatasetRules& b) {
    return a.splitByFolders == b.splitByFolders && a.validShare == b.validShare && a.seed == b.seed &&
           a.groupPattern == b.groupPattern && a.autoGroups == b.autoGroups && a.isNumeric == b.isNumeric;
}

/// The split folders that have been put in since the proposal was made are splits too.
void takeInNewSplits(Proposal& proposal, const Scan& known, const Scan& scan, bool setsMasksAside) {
    QSet<QString> old;
    const SplitFolders splits = findSplitFolders(imagePathsOf(scan, setsMasksAside));
    for (const ScannedImage& image : known.images) {
        const auto folder = splitFolderOf(image.path, splits);
        old << image.path.first(folder ? folder->end + 1 : 0);
    }
    for (const auto& [path, split] : splits.asKeyValueRange()) {
        if (std::ranges::none_of(old, [&](const QString& own) { return own.startsWith(path); })) {
            proposal.splits[path] = split;
            proposal.splitFolders = true;
        }
    }
}

} // namespace

Project::Project(const QString& path, Access access, Job& job)
    : m_access(access), m_builder(std::make_unique<DatasetBuilder>()) {
    const QString absolute = QDir::cleanPath(QFileInfo(path).absoluteFilePath());
    if (isProjectFile(absolute)) {
        m_file = absolute;
    } else if (access == Access::Edit) {
        if (!QFileInfo(absolute).isDir()) {
            throw Error(tr("There is no such folder or project."),
                        tr("Check its name, and that it has not been moved."), Error::Kind::Missing)
                .about(path);
        }
        m_file = projectOf(absolute);
    }
    m_data.scan.root = absolute;
    if (!m_file.isEmpty()) {
        job.report(tr("Opening the project"));
        m_file = QFileInfo(m_file).isSymLink() ? QFileInfo(m_file).symLinkTarget() : m_file;
        if (access == Access::Edit) {
            m_readOnly = !isWritable(m_file);
            m_lock = m_readOnly ? nullptr : lockProject(m_file);
            m_readOnly = !m_lock;
            m_notice = m_readOnly ? readOnlyError(m_file).message() : QString();
        }
        m_store = std::make_unique<Store>(m_file);
        m_data = m_store->saved();
    }
    if (placeStaged(m_data.scan) && access == Access::Edit && !m_readOnly) {
        removeAbandonedStaging(m_data.scan.root);
    }
    m_dataset = m_builder->build(m_data.scan, m_data.rules, job, m_data.curation);
}

Project::~Project() = default;

/// What the rules give follows from the saved data, so it need not be written while only rules change, as
/// when a regex is being typed. Any other change first writes it down: that is what keeps each image's
/// split, and each class's key and colour, when images or labels are added.
ProjectData Project::settled(bool evenIfUnscanned) const {
    ProjectData data = m_data;
    Curation& curation = data.curation;
    for (const ClassInfo& info : m_dataset.classes) {
        curation.classes.styles[info.name] = info.style;
    }
    if (!data.scan.complete && !evenIfUnscanned) {
        return data;
    }
    for (const Item& item : m_dataset.items) {
        const auto known = curation.randomSplit.constFind(item.id);
        if (item.placed == Item::Placed::Randomly &&
            (known == curation.randomSplit.cend() || *known != item.split)) {
            curation.randomSplit[item.id] = item.split;
        }
    }
    if (!curation.proposal && !m_dataset.items.isEmpty()) {
        curation.proposal = m_dataset.proposal;
    }
    return data;
}

void Project::adopt(const Scan& scan, Job& job) {
    const Scan merged = reconcile(m_data.scan, scan);
    const auto& known = m_data.scan.images;
    if (scan.root != m_data.scan.root && !known.isEmpty() &&
        std::ranges::all_of(merged.images.first(known.size()), &ScannedImage::missing)) {
        throw Error(tr("None of the project's images is in this folder."),
                    tr("Choose the folder that they were moved to."), Error::Kind::Mismatch)
            .about(scan.root);
    }
    const bool unchanged = merged.images == m_data.scan.images;
    ProjectData next = unchanged || !m_data.scan.complete ? m_data : settled();
    next.scan = merged;
    if (next.curation.proposal && !unchanged) {
        takeInNewSplits(*next.curation.proposal, m_data.scan, merged, next.rules.setsMasksAside);
    }
    if (const FoundLabels found = findLabels(next, scan, *m_builder, job); found != next.curation.found) {
        next.curation = unchanged && m_data.scan.complete ? settled().curation : next.curation;
        next.curation.found = found;
    }
    commit(next, Cause::Pupil, job);
}

void Project::add(const Intake& intake, const QString& className, Job& job,
                  const std::function<Edit(const Dataset&)>& more) {
    ProjectData before = settled();
    before.scan = reconcile(m_data.scan, intake.scan);
    ProjectData next = before;
    Ids ids;
    for (int id = 0; id < before.scan.images.size(); ++id) {
        if (const ScannedImage& image = before.scan.images.at(id);
            intake.images.contains(image.hash) && !image.missing) {
            ids << id;
            next.curation.decisions[id].presence = Presence::Included;
            if (id >= m_data.scan.images.size()) {
                before.curation.decisions[id].presence = Presence::Withdrawn;
            }
        }
    }
    for (const int id : std::as_const(ids)) {
        const Objects places = intake.places.value(next.scan.images.at(id).hash);
        if (const Item* item = m_dataset.find(id);
            places.areKnown() && (item == nullptr || !item->isLabelled())) {
            next.curation.decisions[id].setPlaces(m_dataset.annotated, places);
        }
    }
    if (!className.isEmpty() && !m_dataset.hasPlaces()) {
        edits::label(ids, className)
            .change(next.curation, m_builder->build(next.scan, next.rules, job, next.curation));
    }
    if (more) {
        const Dataset enlarged = m_builder->build(next.scan, next.rules, job, next.curation);
        more(enlarged).change(next.curation, enlarged);
    }
    commit(next, Cause::User, job);
    placeStaged(next.scan);
    const QDir root(next.scan.root);
    if (!std::ranges::all_of(ids, [&](int id) { return root.exists(next.scan.images.at(id).path); })) {
        for (const int id : std::as_const(ids)) {
            ScannedImage& image = before.scan.images[id];
            image.missing = !root.exists(image.path);
        }
        Job undoing; // this cannot be cancelled
        commit(before, Cause::User, undoing);
        throw unwritableRoot(root.filePath(addedFolder));
    }
    m_history.record(fill(ids.size() == 1 ? tr("add %1 image") : tr("add %1 images"), ids.size()), before,
                     next);
}

void Project::apply(const Edit& edit, Job& job) {
    const ProjectData before = settled();
    ProjectData next = before;
    edit.change(next.curation, m_dataset);
    commit(next, Cause::User, job);
    m_history.record(edit.title, before, next);
}

void Project::setRules(const DatasetRules& rules, Job& job) {
    const ProjectData before = m_data;
    ProjectData next = withRules(before, rules);
    if (next.rules == before.rules) {
        return;
    }
    const bool splitsAnew = !splitsAlike(rules, before.rules);
    if (splitsAnew) {
        next.curation.randomSplit.clear();
    }
    commit(next, Cause::User, job);
    m_history.record(splitsAnew ? tr("change the split") : tr("change the rule"), before, next, true);
}

void Project::step(History::Way way, Job& job) {
    if (m_history.title(way).isEmpty()) {
        return;
    }
    History history = m_history;
    ProjectData next = history.changesRules(way) ? m_data : settled();
    const DatasetRules before = next.rules;
    const auto randomSplit = next.curation.randomSplit;
    history.take(way, next);
    // The split that was made under other rules has no say under these.
    if (!splitsAlike(before, next.rules) && next.curation.randomSplit == randomSplit) {
        next.curation.randomSplit.clear();
    }
    commit(next, Cause::User, job);
    m_history = history;
}

void Project::setSettings(const QJsonObject& settings) {
    ProjectData next = m_data;
    next.settings = settings;
    save(next, m_readOnly ? Cause::Pupil : Cause::User);
}

void Project::settle() {
    save(settled(true), m_readOnly ? Cause::Pupil : Cause::User);
}

QString Project::runsFolder() const {
    return m_readOnly || m_access == Access::Look || m_file.isEmpty() ? QString() : runsFolderOf(m_file);
}

void Project::recordRun(const QString& model) {
    ProjectData next = m_data;
    next.runs << model;
    save(next, Cause::Pupil);
}

void Project::saveAs(const QString& path) {
    const QString absolute = QFileInfo(path).absoluteFilePath();
    if (const QString file = isProjectFile(absolute) ? absolute : absolute + ".pupil"; file != m_file) {
        createFile(file, m_data);
    } else {
        save(m_data, Cause::User);
    }
}

void Project::stopSaving() {
    m_access = Access::Look;
    m_readOnly = false;
}

void Project::commit(const ProjectData& data, Cause cause, Job& job) {
    Dataset dataset = m_builder->build(data.scan, data.rules, job, data.curation);
    save(data, cause);
    m_dataset = std::move(dataset);
}

void Project::save(const ProjectData& data, Cause cause) {
    if (m_readOnly && cause == Cause::User) {
        throw readOnlyError(m_file);
    }
    if (m_access == Access::Edit && m_store && !m_readOnly) {
        if (m_lock->isTakenOver()) {
            throw Error(tr("Another Pupil opened the project while this machine was asleep or offline."),
                        tr("Close the project here, and open it again when the other has closed it."),
                        Error::Kind::InUse)
                .about(m_file);
        }
        m_store->save(data);
    } else if (m_access == Access::Edit && cause == Cause::User) {
        const QString& root = data.scan.root;
        if (lockProject(usualProjectPath(root))) {
            createFile(usualProjectPath(root), data);
        } else {
            makeFolder(QFileInfo(spareProjectPath(root)).path());
            createFile(spareProjectPath(root), data);
            m_notice = fill(tr("%1 is read-only, so the project is saved as %2. Pupil finds it there when "
                               "you open the folder again."),
                            QDir::toNativeSeparators(root), QDir::toNativeSeparators(m_file));
        }
    }
    m_data = data;
}

void Project::createFile(const QString& path, const ProjectData& data) {
    auto lock = lockProject(path);
    if (!lock) {
        throw Error(tr("The project cannot be saved in this folder."),
                    tr("Choose a place that you may write to, on a disk that is not full."),
                    Error::Kind::Disk)
            .about(path);
    }
    Store::create(path, data);
    m_store = std::make_unique<Store>(path);
    m_lock = std::move(lock);
    m_file = path;
    m_access = Access::Edit;
    m_readOnly = false;
    m_notice.clear();
}

} // namespace pupil
