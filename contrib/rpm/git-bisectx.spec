# "rpmbuild -tb git-bisectx-<version>.tar.gz" finds this file in the tarball.

Name:           git-bisectx
Version:        0.2.0
Release:        1%{?dist}
Summary:        Find the commit that changed a behaviour, or say why not
License:        MIT
Source0:        %{name}-%{version}.tar.gz

BuildRequires:  gcc
BuildRequires:  git-core >= 2.31
BuildRequires:  libcmocka-devel
BuildRequires:  make
Requires:       git-core >= 2.31

%description
"git bisectx" does the job of "git bisect run" where builds break, tests
flake and other bugs get in the way. A short recipe says how to build and
judge a commit. The search checks both ends, routes around commits that do
not build, and confirms the culprit from fresh builds.

%prep
%autosetup

# Each section has the same flags, or make would compile everything again.
%build
%set_build_flags
%make_build

%install
%set_build_flags
%make_install prefix=%{_prefix} docdir=%{_docdir}/%{name}

%check
%set_build_flags
%make_build test

%files
%license LICENSE
%doc %{_docdir}/%{name}
%{_bindir}/git-bisectx
%{_mandir}/man?/git*bisectx*
# We require neither bash-completion, Vim nor zsh, so we own their directories.
%dir %{_datadir}/bash-completion
%dir %{_datadir}/bash-completion/completions
%dir %{_datadir}/vim
%dir %{_datadir}/vim/vimfiles
%dir %{_datadir}/vim/vimfiles/ftdetect
%dir %{_datadir}/vim/vimfiles/syntax
%dir %{_datadir}/zsh
%dir %{_datadir}/zsh/site-functions
%{_datadir}/bash-completion/completions/git-bisectx
%{_datadir}/vim/vimfiles/*/bisectx.vim
%{_datadir}/zsh/site-functions/_git?bisectx

%changelog
* Sat Jan 02 2027 The git-bisectx authors <authors@git-bisectx.invalid> - 0.2.0-1
- New release; see Documentation/RelNotes/0.2.0.adoc in the sources.

* Fri Dec 25 2026 The git-bisectx authors <authors@git-bisectx.invalid> - 0.1.0-1
- First release.
