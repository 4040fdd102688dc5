# Sets up, builds, tests and packages Pupil on Windows. It needs Visual Studio's C++ tools and micromamba.
# Usage: .\dev.ps1 build | run [PATH] | test [ARGS] | package [cu126|cu130]
# With an NVIDIA driver the build uses CUDA 12.6. PUPIL_CUDA=0, cu126 or cu130 overrules that.
$ErrorActionPreference = 'Stop'
$command, $rest = $args
$root = $PSScriptRoot
$build = if ($env:PUPIL_BUILD_DIR) { $env:PUPIL_BUILD_DIR } else { "$root\build" }
$store = if ($env:PUPIL_DEV_DIR) { $env:PUPIL_DEV_DIR } else { "$env:LOCALAPPDATA\pupil-dev" }
$packages = "$build\packages"
$kind = if ($command -eq 'package') { "$rest" } elseif ($env:PUPIL_CUDA) { $env:PUPIL_CUDA }
    elseif (Get-Command nvidia-smi -ErrorAction SilentlyContinue) { 'cu126' }
$kind = if ($kind -like 'cu*') { $kind } elseif ($kind -eq '1') { 'cu126' } else { 'cpu' }
if ($kind -ne 'cpu') { $build = "$build\$kind" }

function Invoke-Checked([string]$program, [string[]]$arguments) {
    & $program @arguments | Out-Host
    if ($LASTEXITCODE -ne 0) { throw "$program failed with status $LASTEXITCODE." }
}

# The pins of environment.yml, with Microsoft's MPI, clang-cl and no MKL. LibTorch is PyTorch's own.
function Get-Environment {
    $pins = (Get-Content "$root\packaging\environment.yml") -replace 'mpich=.*', 'msmpi=10.1.1' `
        -replace 'libopenblas=.*', 'libblas=*=*openblas' -replace 'clang-22=([0-9.]+).*', 'clang=$1' `
        -notmatch '- (libtorch|cxx-compiler|clang-tools|ccache|ruff)'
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
        '-DCMAKE_C_COMPILER=clang-cl', '-DCMAKE_CXX_COMPILER=clang-cl', '-DPUPIL_WARNINGS_ARE_ERRORS=OFF',
        "-DPUPIL_TORCH_URL=https://download.pytorch.org/libtorch/$kind/libtorch-win-shared-with-deps-2.10.0%2B$kind.zip",
        "-DPUPIL_PACKAGE_NAME=$(if ($kind -eq 'cpu') { 'pupil' } else { "pupil-$kind" })",
        "-DCMAKE_PREFIX_PATH=$("$prefix\Library" -replace '\\', '/')",
        "-DPUPIL_DOWNLOAD_DIR=$("$store\downloads" -replace '\\', '/')")
    Invoke-Checked cmake (@('--build', $build, '--target') + $targets)
    $env:PATH = "$(Get-Content "$build\libtorch-folder.txt");$env:PATH"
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
        Invoke-Checked cpack @('--config', "$build\CPackConfig.cmake", '-B', $packages)
    }
    default { throw 'Usage: .\dev.ps1 build | run [PATH] | test [ARGS] | package [cu126|cu130]' }
}
