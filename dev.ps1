# Sets up, builds, tests and packages Pupil on Windows, for the CPU. It needs Visual Studio's C++ tools and
# micromamba. Usage: .\dev.ps1 build | run [PATH] | test [ARGS] | package
$ErrorActionPreference = 'Stop'
$command, $rest = $args
$root = $PSScriptRoot
$build = if ($env:PUPIL_BUILD_DIR) { $env:PUPIL_BUILD_DIR } else { "$root\build" }
$store = if ($env:PUPIL_DEV_DIR) { $env:PUPIL_DEV_DIR } else { "$env:LOCALAPPDATA\pupil-dev" }

function Invoke-Checked([string]$program, [string[]]$arguments) {
    & $program @arguments | Out-Host
    if ($LASTEXITCODE -ne 0) { throw "$program failed with status $LASTEXITCODE." }
}

# The pins of environment.yml, with Microsoft's MPI, and with neither a compiler nor the linters.
function Get-Environment {
    $pins = (Get-Content "$root\packaging\environment.yml") -replace 'mpich=.*', 'msmpi=10.1.1' `
        -notmatch '- (cxx-compiler|clang|ccache|ruff)'
    $hash = (Get-FileHash "$root\packaging\environment.yml").Hash.Substring(0, 8)
    $prefix = "$store\environment-$hash"
    if (-not (Test-Path "$prefix\.complete")) {
        if (-not (Get-Command micromamba -ErrorAction SilentlyContinue)) {
            throw 'micromamba is missing. Install it with: winget install Mamba.Micromamba'
        }
        New-Item -ItemType Directory -Force $store | Out-Null
        Set-Content "$store\environment.yml" $pins
        if (Test-Path $prefix) { Remove-Item -Recurse -Force $prefix }
        Invoke-Checked micromamba @('env', 'create', '--yes', '--prefix', $prefix, '--file', "$store\environment.yml")
        New-Item "$prefix\.complete" | Out-Null
    }
    $prefix
}

function Enter-VisualStudio {
    $studio = & "${env:ProgramFiles(x86)}\Microsoft Visual Studio\Installer\vswhere.exe" -latest -products * `
        -requires Microsoft.VisualStudio.Component.VC.Tools.x86.x64 -property installationPath
    if (-not $studio) { throw "Install Visual Studio's Build Tools, with 'Desktop development with C++'." }
    & "$studio\Common7\Tools\Launch-VsDevShell.ps1" -Arch amd64 -SkipAutomaticLocation | Out-Null
}

function Build-Targets([string[]]$targets) {
    $prefix = Get-Environment
    Enter-VisualStudio
    $env:PATH = "$prefix\Library\bin;$prefix\Library\lib\qt6\bin;$env:PATH"
    Invoke-Checked cmake @('-S', $root, '-B', $build, '-G', 'Ninja', '-DCMAKE_BUILD_TYPE=Release',
        '-DCMAKE_C_COMPILER=cl', '-DCMAKE_CXX_COMPILER=cl', '-DPUPIL_WARNINGS_ARE_ERRORS=OFF',
        "-DCMAKE_PREFIX_PATH=$("$prefix\Library" -replace '\\', '/')",
        "-DPUPIL_DOWNLOAD_DIR=$("$store\downloads" -replace '\\', '/')")
    Invoke-Checked cmake (@('--build', $build, '--target') + $targets)
}

switch ("$command") {
    'build' { Build-Targets 'pupil', 'pupil-cli' }
    'run' {
        Build-Targets 'pupil', 'pupil-cli'
        & "$build\bin\pupil.exe" $rest
    }
    'test' {
        Build-Targets 'all'
        Invoke-Checked ctest (@('--test-dir', $build, '--output-on-failure', '--no-tests=error') + @($rest | Where-Object { $_ }))
    }
    'package' {
        Build-Targets 'pupil', 'pupil-cli'
        Invoke-Checked cpack @('--config', "$build\CPackConfig.cmake")
    }
    default { throw 'Usage: .\dev.ps1 build | run [PATH] | test [ARGS] | package' }
}
