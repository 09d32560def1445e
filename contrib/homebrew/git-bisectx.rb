# This formula is untried: neither Homebrew nor macOS has run it.
#
# The project has no download address. Put this file in a tap of your own, and
# give it the place and the checksum of the tarball from "make dist".
class GitBisectx < Formula
  desc "Find the commit that changed a behaviour, or say why not"
  homepage "https://git-bisectx.invalid/"
  url "https://git-bisectx.invalid/git-bisectx-0.2.0.tar.gz"
  sha256 "0000000000000000000000000000000000000000000000000000000000000000"
  license "MIT"

  depends_on "git"

  def install
    system "make", "install", "prefix=#{prefix}", "bashdir=#{bash_completion}"
  end

  test do
    system "git", "init"
    system "git", "config", "user.name", "Test"
    system "git", "config", "user.email", "test@example.com"
    %w[good bug later].each do |name|
      touch name
      system "git", "add", name
      system "git", "commit", "-m", name
    end
    culprit = shell_output("git rev-parse HEAD~1").chomp
    assert_match "#{culprit} is the first bad commit",
                 shell_output("#{bin}/git-bisectx run --good=HEAD~2 -- test ! -f bug")
  end
end
